"""How the shooter feels in Chromium through a relay with 150 ms of round trip."""

import argparse
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

from tests.support.launch import CHROMIUM, RunningServer
from tests.support.relay import Relay

_PLAYER = Path(__file__).with_name("lagged.js").read_text()
_SIZES = {"desktop": (1280, 720), "phone": (390, 720)}


def _play(browser: Browser, port: int, game: str, size: str, call: str) -> Any:
    """Join a game by quick match, and give what a function of lagged.js finds there."""
    width, height = _SIZES[size]
    with browser.new_context(viewport={"width": width, "height": height}) as context:
        page = context.new_page()
        page.route(
            "**/lagged.js", lambda to: to.fulfill(body=_PLAYER, content_type="text/javascript")
        )
        page.goto(f"http://localhost:{port}/")
        page.get_by_role("region", name=game).locator("[href^='#/queue']").click()
        page.locator(".stage canvas").wait_for()
        page.keyboard.press("ArrowUp")
        page.locator(".table[data-phase=playing]").wait_for()
        page.wait_for_timeout(2000)
        return page.evaluate(f"import('/lagged.js').then((player) => player.{call})")


def _hits(found: Any) -> str:
    pairs = zip(found["targets"], found["shots"], strict=True)
    return f"{sum(target in hit for target, hit in pairs)} of {len(found['targets'])} shots hit"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shots", type=int, default=100)
    shots = parser.parse_args().shots
    for game, size in ("Practice", "desktop"), ("Practice", "phone"), ("Uncompensated", "desktop"):
        with (
            RunningServer("--game", "scripts.bench.practice") as server,
            sync_playwright() as driver,
        ):
            relay = Relay(server.web_port, delay=0.075, jitter=0.01)
            browser = driver.chromium.launch(executable_path=CHROMIUM)
            try:
                print(game, size, _hits(_play(browser, relay.port, game, size, f"shoot({shots})")))
                if game == "Practice":
                    print(game, size, _play(browser, relay.port, game, size, "run(40)"))
            finally:
                relay.stop()


if __name__ == "__main__":
    main()
