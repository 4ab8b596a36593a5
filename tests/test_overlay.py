"""What `game --annotate` draws."""

import numpy as np

from scorer.annotating.overlay import Overlay
from scorer.annotating.storyboard import Panel, PigMark
from scorer.rules import Setup, State
from vision.reading import Box


def drawn(name="A", caption="", marks=()):
    frame = np.zeros((360, 640, 3), np.uint8)
    Overlay((640, 360)).draw(frame, Panel(State.opening(Setup((name,))), caption, marks))
    return frame


def test_letters_beyond_western_europes_are_not_all_one_box():
    frames = [drawn(f"{letter}ukasz") for letter in "ŁŠŻ"]
    assert len({frame.tobytes() for frame in frames}) == 3


def test_the_caption_keeps_clear_of_the_pigs():
    marks = (PigMark(Box(0.45, 0.8, 0.55, 0.98), "Trotter"),)
    caption = (drawn(caption="A throws Trotter (5)", marks=marks) != drawn(marks=marks)).any(axis=2)
    assert caption.any()
    assert not caption[int(0.8 * 360) :].any()
