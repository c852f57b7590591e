"""Opens a stream without holding up the caller."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future

from gamesrv.client.stream import Stream
from gamesrv.client.tasks import Steps

_CHECK_SECONDS = 0.002


def open_in_thread(make_stream: Callable[[], Stream]) -> Steps[Stream]:
    """Make a stream in a thread of its own, since a name can only be looked up by blocking."""
    opened: Future[Stream] = Future()

    def run() -> None:
        try:
            opened.set_result(make_stream())
        except Exception as error:
            opened.set_exception(error)

    # An executor's thread would keep the program from ending while a server does not answer.
    threading.Thread(target=run, name="gamesrv connect", daemon=True).start()
    try:
        while not opened.done():
            yield time.monotonic() + _CHECK_SECONDS
    except BaseException:
        opened.add_done_callback(_close_unwanted)
        raise
    return opened.result()


def _close_unwanted(opened: Future[Stream]) -> None:
    if not opened.exception():
        opened.result().socket.close()
