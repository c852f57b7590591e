"""Hashes passwords off the reactor, with a bounded queue."""

import unicodedata
from collections.abc import Callable
from typing import TypeVar

import argon2

from gamesrv.protocol.errors import CommandError
from gamesrv.store.database import Runner

T = TypeVar("T")

_HASHER = argon2.PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class Passwords:
    def __init__(self, run: Runner, most: int, hasher: argon2.PasswordHasher = _HASHER) -> None:
        self._run = run
        #: How many more jobs may join the queue.
        self._room = most
        self._hasher = hasher

    async def hash(self, password: str) -> str:
        return await self._queue(lambda: self._hasher.hash(_normal(password)))

    async def verify(self, stored: str | None, password: str) -> bool:
        """Whether a password matches a stored hash.

        This takes as long without a hash, so that its time does not reveal which names exist.
        """
        if stored is None:
            await self.hash(password)
            return False
        try:
            return await self._queue(lambda: self._hasher.verify(stored, _normal(password)))
        except argon2.exceptions.VerifyMismatchError:
            return False

    async def _queue(self, job: Callable[[], T]) -> T:
        if not self._room:
            raise CommandError("busy", "Too many people are logging in; try again in a moment")
        self._room -= 1
        try:
            return await self._run(job)
        finally:
            self._room += 1


def _normal(password: str) -> str:
    # Keyboards differ in how they compose the same letter.
    return unicodedata.normalize("NFKC", password)
