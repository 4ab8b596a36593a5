"""`swineherd render`"""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

from scorer.teaching.retraining.extra import require
from scorer.text.terminal import counted, printable


def register(app: typer.Typer) -> None:
    app.command()(render)


def render(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    count: Annotated[
        int, typer.Option(metavar="N", min=1, max=1_000_000, help="Pictures; a fifth go to val.")
    ] = 1000,
    task: Annotated[
        Literal["detect", "segment", "pose", "keypoints", "classify"],
        typer.Option(help="Boxes, polygons, keypoints (pose), or a folder of crops for each pose."),
    ] = "detect",
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, help="The same seed gives the same pictures.")
    ] = 0,
) -> None:
    """Render a labelled dataset of pigs, for ultralytics to train on."""
    require("render", "rendering", "numba", "mujoco", "scipy", "skimage")
    from scorer.photos.progress import progress_bar
    from vision.datasets.export import NO_FLIPS
    from vision.synth.yolo_sets import render_dataset

    task = "pose" if task == "keypoints" else task
    with progress_bar() as bar:
        work = bar.add_task("Rendering", total=count)
        render_dataset(folder, task, count, seed, lambda: bar.advance(work))
    data = shlex.quote(str(folder if task == "classify" else folder / "data.yaml"))
    print(printable(f"Rendered {counted(count, 'picture')} into {folder}."), NO_FLIPS)
    print(" ", printable(f"yolo {task} train data={data} fliplr=0"))
