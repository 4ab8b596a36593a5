"""Tiny videos, and a stand-in watcher that reports a script of throws as they play."""

import av
import numpy as np

from vision.reading import Box, Contact, Pig, Pose, Reading
from vision.watching import events

FPS = 10
SIZE = 320, 180
POSES = {
    "5": ("trotter", "side_dot"),
    "20": ("trotter", "trotter"),
    "60": ("leaning_jowler", "leaning_jowler"),
    "out": ("side_dot", "side_no_dot"),
    "oinker": ("trotter", "side_dot"),
    "unread": ("trotter",),
}


def write_video(file, seconds, size=SIZE, tone=None):
    """A grey picture and, with `tone`, a sine wave of that many hertz."""
    with av.open(str(file), "w") as output:
        video = output.add_stream("libx264", FPS, {"preset": "ultrafast"})
        output.metadata["title"] = file.name  # So that no two are the same file.
        video.codec_context.width, video.codec_context.height = size
        sound = tone and output.add_stream("aac", 16000, layout="mono")
        for _ in range(seconds * FPS):
            grey = np.full((size[1], size[0], 3), 100, np.uint8)
            output.mux(video.encode(av.VideoFrame.from_ndarray(grey, "rgb24")))
        output.mux(video.encode(None))
        if sound:
            wave = 0.5 * np.sin(2 * np.pi * tone * np.arange(seconds * 16000) / 16000)
            frame = av.AudioFrame.from_ndarray(wave[None].astype(np.float32), "fltp", "mono")
            frame.sample_rate, frame.pts = 16000, 0
            output.mux([*sound.encode(frame), *sound.encode(None)])
    return file


class ScriptedWatcher:
    """One act a second, from 0.6 s: "pen", or a throw and its side, as in "20@180" or "5?@0".

    A question mark makes the reading unsure.
    """

    def __init__(self, script, settings=None):
        self.settings, self.paused = settings, False
        self.view = events.View()
        self._acts = list(enumerate(script.split()))
        self._open = []

    def see(self, frame):
        if not self._acts or frame.time < self._acts[0][0] + 0.55:
            return []
        number, act = self._acts.pop(0)
        if act == "pen":
            return [*self.finish(), events.Penned(frame.time)] if self.settings.pen else []
        name, _, side = act.partition("@")
        pigs = tuple(
            Pig(Pose(pose), 0.9, Box(100 + 80 * n, 80, 140 + 80 * n, 110))
            for n, pose in enumerate(POSES[name.strip("?")])
        )
        contact = Contact.TOUCHING if name == "oinker" else Contact.APART
        reading = Reading(pigs, contact, doubts=("it is dark",) * ("?" in name))
        side = {"direction": events.Direction(float(side), 0.95) if side else None}
        told = [*self.finish(), events.Began(frame.time, number)]
        if name == "unread":
            trouble, replay = events.Trouble.ONE_PIG, events.Replay(())
            return [*told, events.Unread(frame.time, number, trouble, reading, replay, **side)]
        self.view = events.View(events.Phase.SHOWN, pigs, size=frame.size)
        self._open = [events.Final(frame.time, number, reading, frame.rgb(), **side)]
        return [*told, events.Shown(frame.time, number, reading, frame.rgb(), **side)]

    def finish(self):
        final, self._open = self._open, []
        return final

    interrupt = finish
