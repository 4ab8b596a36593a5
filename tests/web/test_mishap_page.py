from functools import partial

import cv2

from scorer.live import commands
from scorer.live.game import LoadedModel
from scorer.live.mishaps import FOLDER
from tests.live import stand_ins
from tests.web.rig import PHONE, expect
from vision.watching.truth import Truth
from vision.watching.watcher import Watcher


def test_that_went_wrong_saves_a_clip_with_the_correction(server, open_page, home):
    live, reader = server.start("browser").live, stand_ins.Reader()
    live.use(LoadedModel(reader, partial(Watcher, reader)))
    live.do(commands.NewGame(players=("Pink", "Blue")))
    server.film(stand_ins.jpeg())
    page = open_page(server.address, PHONE)
    expect(page.locator(".overlay .pig")).to_have_count(2)
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("button", name="That went wrong").click()
    page.get_by_label("A note").fill("<b>under my sleeve</b>")
    page.get_by_role("button", name="It missed a throw").click()
    page.get_by_role("dialog").get_by_role("button", name="Oinker").click()
    expect(page.locator(".toast")).to_contain_text(f"{FOLDER}/")

    [video] = (home / FOLDER).glob("*.mp4")
    truth = Truth.beside(video)
    assert (truth.note, truth.acts[-1].contact) == ("missed: <b>under my sleeve</b>", "touching")
    assert cv2.VideoCapture(str(video)).read()[0]
