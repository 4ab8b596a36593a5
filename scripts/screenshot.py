"""Films the page as it scores the demo's best throw, and its winner, for docs/images.

The game is stepped a frame at a time, so a slow computer gives the same film as a fast one.
"""

import argparse
import io
import json
import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from scorer.live import commands
from scorer.live.demo import DemoGame
from scorer.live.demo_film import Demo
from scorer.live.game import LoadedModel
from scorer.rules import Rules, Throw
from scorer.teaching.service import TrainingService
from scorer.web.hosting import hosting

FRAMES_A_SECOND = 12.5
BEFORE, AFTER = 2.0, 3.3
"""Seconds filmed on either side of the landing."""
FILM_SIZE = 1024, 576
LAST_FRAME_MS = 1200
STREAMED_WIDTH = 960

# The size of the last JPEG that was decoded tells which frame is on show.
NOTE_FRAMES = """
const decode = createImageBitmap;
createImageBitmap = (jpeg) => decode(jpeg).finally(() => (window.frameBytes = jpeg.size));
"""
CATCH_UP = """async ([serial, pigs, bytes]) => {
  const { state } = await import("/static/js/state.js");
  const shown = () => state.table?.serial >= serial && JSON.stringify(state.camera.pigs) === pigs;
  while (!shown() || window.frameBytes !== bytes) await new Promise(requestAnimationFrame);
  await Promise.allSettled([...document.querySelectorAll("img, image")].map((i) => i.decode()));
}"""
# The page's animations go by the video's clock.
HOLD_ANIMATIONS = """(ms) => {
  for (const animation of document.getAnimations()) {
    animation.currentTime = ms - (animation.began ??= ms);
  }
}"""


def best_landing(demo: Demo) -> float:
    throws = json.loads(demo.video.with_suffix(".json").read_text("utf-8"))["throws"]
    return float(max(throws, key=lambda throw: Throw(*throw["poses"]).points)["time_s"])


def play_until(live: DemoGame, seconds: float) -> None:
    while live.camera.frame is None or live.camera.frame.time < seconds:
        live.step()


def shoot(page: Page, live: DemoGame) -> Image.Image:
    news, frame = live.publisher.latest(), live.camera.frame
    assert frame is not None
    pigs = json.dumps(news["camera"]["pigs"], separators=(",", ":"))
    page.evaluate(CATCH_UP, [news["table"]["serial"], pigs, len(frame.jpeg(STREAMED_WIDTH))])
    page.evaluate(HOLD_ANIMATIONS, 1000 * frame.time)
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def film(page: Page, live: DemoGame, address: str, landing: float) -> list[Image.Image]:
    live.greet()
    play_until(live, landing - BEFORE)
    page.add_init_script(NOTE_FRAMES)
    page.goto(address)
    page.context.new_cdp_session(page).send("Animation.setPlaybackRate", {"playbackRate": 0})
    shoot(page, live)
    page.evaluate("document.getAnimations().forEach((animation) => animation.cancel())")
    shots = []
    for n in range(round((BEFORE + AFTER) * FRAMES_A_SECOND)):
        play_until(live, landing - BEFORE + n / FRAMES_A_SECOND)
        shots.append(shoot(page, live))
    return shots


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("docs/images"), help="a folder")
    folder, demo = parser.parse_args().out, Demo.load()
    with (
        closing(DemoGame(LoadedModel.load(None), demo.video, demo.pen)) as live,
        closing(TrainingService(live)) as training,
        TemporaryDirectory() as keys,
        hosting(live, training, Path(keys), port=0) as hosted,
        sync_playwright() as driver,
    ):
        live.do(commands.NewGame(players=demo.players, rules=Rules(target=demo.target)))
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 810})
        page.set_default_timeout(120_000)
        shots = film(page, live, hosted.address, best_landing(demo))
        while not live.table.playing.game.state.over:
            live.step()
        page.wait_for_selector(".story .crop")
        page.wait_for_selector(".winner .plot")
        page.screenshot(path=folder / "story.jpg", quality=85, animations="disabled")
    shots[-1].save(folder / "play.jpg", quality=85)
    first, *rest = (shot.resize(FILM_SIZE, Image.Resampling.LANCZOS) for shot in shots)
    durations = [round(1000 / FRAMES_A_SECOND)] * len(rest) + [LAST_FRAME_MS]
    first.save(
        folder / "throw.webp", save_all=True, append_images=rest, duration=durations, quality=80
    )


if __name__ == "__main__":
    main()
