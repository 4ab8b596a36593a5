"""Plays the demo in Chromium, and saves the page as it shows the best throw."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("docs/images/play.jpg"))
    parser.add_argument("--throw", default="Double Razorback", help="the throw to wait for")
    options = parser.parse_args()
    command = [sys.executable, "-m", "scorer", "play", "--demo", "--no-browser", "--port", "0"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as driver,
    ):
        try:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(
                viewport={"width": 1600, "height": 900}, reduced_motion="reduce"
            )
            page.goto(next(server.stdout or iter(())).strip())
            page.locator(".last .label", has_text=options.throw).wait_for(timeout=300_000)
            page.wait_for_timeout(300)
            page.screenshot(path=options.out, quality=85)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
