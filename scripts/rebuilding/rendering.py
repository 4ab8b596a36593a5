"""Renders the shards that a recipe asks for and the work folder lacks, on every core."""

import hashlib
import math
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from zlib import crc32

import cv2
import numpy as np

from rebuilding.backdrops import real_backdrops
from rebuilding.shards import Shards, write_shard
from vision.common.cores import cores
from vision.synth.backdrops import Backdrops
from vision.synth.living_room import LivingRoom
from vision.synth.studio import TRAINING_SEEDS, UNSEEN_SEEDS
from vision.training.scenes import Sources, renderers

_SEEDS = {"train": TRAINING_SEEDS, "val": UNSEEN_SEEDS}


@dataclass(frozen=True)
class Renderer:
    """Everything that decides what a shard holds."""

    data: Path
    backdrops: tuple[Path, ...]
    revision: int
    shard_size: int

    @cache  # noqa: B019  (There is one for each process, and it lives as long.)
    def pictures(self) -> Backdrops:
        return real_backdrops(self.backdrops, self.data / "hands", self.data / "surfaces")

    @property
    def name(self) -> str:
        """Changes with the settings, and with the pictures that are rendered into the scenes."""
        folders = *self.backdrops, self.data / "hands", self.data / "surfaces"
        files = sorted((p.name, p.stat().st_size) for f in folders for p in f.rglob("*.*"))
        settings = self.revision, self.shard_size, files
        return hashlib.sha256(repr(settings).encode()).hexdigest()[:12]

    def sources(
        self, work: Path, split: str, counts: Mapping[str, int], say: Callable[[str], None]
    ) -> Sources:
        """At least so many scenes of each kind. Asking for more keeps those that there are."""
        folder = work / "shards" / self.name / split
        files = {
            kind: [folder / f"{kind}-{k}.zip" for k in range(math.ceil(count / self.shard_size))]
            for kind, count in counts.items()
        }
        if missing := [file for some in files.values() for file in some if not file.exists()]:
            with ProcessPoolExecutor(cores(), get_context("spawn")) as pool:
                for done, _ in enumerate(pool.map(self.render, missing), 1):
                    say(f"Rendered {done} of {len(missing)} shards for {split}")
        return {kind: Shards(some, self.shard_size) for kind, some in files.items()}

    def render(self, file: Path) -> None:
        cv2.setNumThreads(1)
        split, kind = file.parent.name, file.stem.partition("-")[0]
        render = renderers(LivingRoom(self.pictures(), _SEEDS[split]))[kind]
        rng = np.random.default_rng(crc32(f"{split}/{file.stem}".encode()))
        write_shard(file, (render(rng) for _ in range(self.shard_size)))
