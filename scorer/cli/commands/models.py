"""`swineherd models`"""

import json
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from scorer.storage.models import (
    BUNDLED,
    KeptModel,
    ModelStore,
    ModelStoreError,
    check_model,
)
from scorer.text.terminal import printable
from vision.common.bundled import bundled
from vision.common.errors import SwineherdError
from vision.common.invocation import PROGRAM

models = typer.Typer(help="List your models, switch between them, add and export them.")

Name = Annotated[str, typer.Argument(help="NAME for its newest revision, NAME@N, or bundled.")]
Form = Annotated[Literal["table", "json"], typer.Option("--format")]


def register(app: typer.Typer) -> None:
    app.add_typer(models, name="models")


@models.callback(invoke_without_command=True)
def by_default(context: typer.Context, form: Form = "table") -> None:
    if context.invoked_subcommand is None:
        list_models(form)


@models.command("list")
def list_models(form: Form = "table") -> None:
    """Every model, with a star at the active one."""
    store, trouble = ModelStore(), None
    try:
        active = str(store.active() or BUNDLED)
    except ModelStoreError as error:
        active, trouble = "", error
    rows = [_described(model, active) for model in (None, *store.all())]
    if form == "json":
        print(json.dumps(rows))
    else:
        width = max(len(str(row["name"])) for row in rows)
        for row in rows:
            star = "*" if row["active"] else " "
            print(printable(f"{star} {row['name']:{width}}  {row['about']}"))
    if trouble:
        raise trouble


@models.command()
def use(name: Name) -> None:
    """Make a model the active one."""
    store = ModelStore()
    store.use(model := store.find(name))
    print(f"{model or BUNDLED} is now active.")


@models.command()
def rollback() -> None:
    """Go back to the model that was active before."""
    print(f"{ModelStore().roll_back() or BUNDLED} is active again.")


@models.command()
def add(
    model: Annotated[
        Path,
        typer.Argument(help="A folder from `train --out`, or an ultralytics .onnx file."),
    ],
    name: Annotated[str, typer.Argument(help="What to call this set of pigs.")],
) -> None:
    """Copy a model in among your models."""
    print(f"Added {ModelStore().add(model, name)}; `{PROGRAM} models use` makes it active.")


@models.command()
def export(
    file: Annotated[
        Path,
        typer.Argument(
            dir_okay=False,
            help="NAME.onnx: the model as one detector of the six poses. NAME.pt: such a detector "
            "that `yolo train` can go on from and, as NAME-cls.pt, the pose classifier.",
        ),
    ],
    model: Annotated[
        str | None,
        typer.Option("--model", metavar="MODEL", help="A folder or name, if not the active model."),
    ] = None,
) -> None:
    """Write a model as ultralytics takes it."""
    if file.suffix not in (".onnx", ".pt"):
        raise typer.BadParameter("the name must end in .onnx or .pt", param_hint="FILE")
    from scorer.teaching.exporting import export_model

    for written, what in export_model(file, model).items():
        print(printable(f"Wrote {written}: {what}."))


@models.command()
def delete(name: Annotated[str, typer.Argument(help="NAME@N, or NAME for all revisions.")]) -> None:
    """Delete a model for good."""
    store = ModelStore()
    gone = ", ".join(map(str, store.delete(name)))
    print(f"Deleted {gone}. The active model is {store.active() or BUNDLED}.")


def _described(model: KeptModel | None, active: str) -> dict[str, object]:
    folder, name = model.folder if model else bundled("models"), str(model or BUNDLED)
    try:
        about, damaged = check_model(folder), False
    except SwineherdError as error:
        about, damaged = str(error), True
    if model:
        about = f"{datetime.fromtimestamp(folder.stat().st_mtime):%Y-%m-%d %H:%M}  {about}"
    return {
        "name": name,
        "active": name == active,
        "damaged": damaged,
        "about": about,
        "folder": str(folder),
    }
