"""Stands for a game in the watchdog's tests. Each hang gives up in the end, and returns."""

import contextlib
import os
import re
import time

from tests.support.launch import PATIENCE


def spin(seconds=PATIENCE):
    end = time.monotonic() + seconds
    while time.monotonic() < end: pass  # noqa: E701  # fmt: skip


def swallow_once():
    try:  # noqa: SIM105
        spin()
    except BaseException:
        pass


def swallow_at_every_depth(depth=2):
    end = time.monotonic() + PATIENCE
    while time.monotonic() < end:
        try:
            while time.monotonic() < end:
                with contextlib.suppress(BaseException):
                    swallow_at_every_depth(depth - 1) if depth else spin()
        except BaseException:
            continue


def call_for_ever(function):
    end = time.monotonic() + PATIENCE
    while time.monotonic() < end:
        function()


def call(function, *args):
    return function(*args)


def sleep():
    time.sleep(PATIENCE)


def read(descriptor):
    os.read(descriptor, 1)


def match():
    re.fullmatch("(a+)+b", "a" * 30)
