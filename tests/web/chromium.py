"""One Chromium for the whole run, since starting it takes longer than most tests do."""

import atexit
import functools

from playwright.sync_api import expect, sync_playwright

from tests.support.launch import CHROMIUM, PATIENCE

NO_CHROMIUM = None if CHROMIUM else "The browser tests need chromium-headless-shell or chromium"


@functools.cache
def _playwright():
    """A thread can have only one."""
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    expect.set_options(timeout=PATIENCE * 1000)
    return playwright


def _launch(*arguments):
    return _playwright().chromium.launch(executable_path=CHROMIUM, args=arguments)


@functools.cache
def _shared():
    return _launch()


def _close_contexts(browser):
    for context in browser.contexts:
        context.close()


def shared_browser(case):
    """A browser with no pages, cookies or storage. What the test opens is closed at its end."""
    if not _shared().is_connected():
        # One crash must not fail every later test.
        _shared.cache_clear()
    browser = _shared()
    case.addCleanup(_close_contexts, browser)
    return browser


def own_browser(case, *arguments):
    """A browser for one test that needs other command-line arguments."""
    browser = _launch(*arguments)
    case.addCleanup(browser.close)
    return browser
