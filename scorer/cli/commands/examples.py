"""`swineherd examples`"""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from scorer.cli.dataset_options import ClassMap, aliases, warn
from scorer.text.terminal import counted, printable
from vision.common.errors import SwineherdError
from vision.common.invocation import PROGRAM

examples = typer.Typer(
    help="List, confirm, delete, restore, import and export the labelled photos that you keep."
)

Form = Annotated[Literal["table", "json"], typer.Option("--format")]


def register(app: typer.Typer) -> None:
    app.add_typer(examples, name="examples")


@examples.callback(invoke_without_command=True)
def by_default(context: typer.Context, form: Form = "table") -> None:
    if context.invoked_subcommand is None:
        list_examples(form)


@examples.command("list")
def list_examples(form: Form = "table") -> None:
    """Corrections, confirmations, guided shots and labelled photos, oldest first."""
    from scorer.photos.examples import ExampleStore

    store = ExampleStore()
    problems: list[str] = []
    every = store.all(problems)
    warn(problems)
    if form == "json":
        rows = [k.model_dump(mode="json") | {"picture": str(store.picture(k.id))} for k in every]
        print(json.dumps(rows))
        return
    for kept in every:
        pigs = " + ".join(pig.pose or "any pose" for pig in kept.pigs) or "no pigs"
        if kept.no_throw:
            pigs = "not a throw"
        elif kept.pair:
            pigs = f"{' and '.join(kept.pair)} (the Teach page asks which is which)"
        elif kept.unnamed:
            pigs += f" (not finished in `{PROGRAM} label`)"
        words = ", ".join(filter(None, [pigs, kept.contact, kept.note, kept.warning]))
        print(f"{kept.id}  {kept.saved.astimezone():%Y-%m-%d %H:%M}  {kept.origin:12}  ", end="")
        print(printable(words))
    print(f"{counted(len(every), 'example')} in {printable(store.folder)}")


@examples.command()
def confirm(ids: Annotated[list[str], typer.Argument(metavar="ID...")]) -> None:
    """Stand by examples that carry a warning, so that they are trained on."""
    from scorer.photos.examples import ExampleStore

    store = ExampleStore()
    chosen = [*map(store.get, _chosen(ids, store.ids(), "is no example"))]
    if unfinished := next((kept for kept in chosen if kept.unnamed or kept.pair), None):
        raise SwineherdError(f"example {unfinished.id} lacks a pose; nothing was changed")
    for kept in chosen:
        store.vouch(kept, kept.pigs)
    print(f"Confirmed {counted(len(chosen), 'example')}.")


@examples.command()
def delete(
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID...", show_default=False)] = None,
    everything: Annotated[bool, typer.Option("--all", help="Delete every example.")] = False,
    for_good: Annotated[
        bool, typer.Option("--for-good", help="Skip the bin; with --all, empty it too.")
    ] = False,
) -> None:
    """Move examples to the bin. The photos that they were made from stay."""
    from scorer.photos.examples import BIN_DAYS, ExampleOrigin, ExampleStore

    if bool(ids) == everything:
        raise typer.BadParameter(f"give the ids that `{PROGRAM} examples` lists, or --all")
    store = ExampleStore()
    chosen = _chosen(ids, store.ids() + (store.bin.ids() if for_good else []), "is no example")
    labels = sum(kept.id in chosen and kept.origin is ExampleOrigin.REVIEW for kept in store.all())
    for example_id in chosen:
        (store.delete if for_good else store.discard)(example_id)
    undo = "" if for_good else f" For {BIN_DAYS} days, `{PROGRAM} examples restore` undoes that."
    print(f"Deleted {counted(len(chosen), 'example')}.{undo}")
    if labels:
        print(f"`{PROGRAM} score` goes back to the model's reading of {counted(labels, 'photo')}.")


@examples.command()
def restore(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", show_default=False)] = None,
) -> None:
    """Bring deleted examples back from the bin: those named, or all."""
    from scorer.photos.examples import ExampleStore

    store = ExampleStore()
    chosen = _chosen(ids, store.bin.ids(), "is no deleted example")
    for example_id in chosen:
        store.restore(example_id)
    print(f"Restored {counted(len(chosen), 'example')}.")


def _chosen(ids: list[str] | None, known: list[str], lack: str) -> set[str]:
    if unknown := sorted(set(ids or []) - set(known)):
        raise SwineherdError(f"there {lack} {printable(unknown[0])}; nothing was changed")
    return set(ids or known)


@examples.command("import")
def import_examples(
    datasets: Annotated[list[Path], typer.Argument(metavar="DATASET...")],
    class_map: ClassMap = None,
) -> None:
    """Check datasets and keep their photos as examples, with boxes proposed where needed."""
    from scorer.teaching.examples.gathering import gathered
    from scorer.teaching.examples.transfer import keep

    with gathered(datasets, aliases(class_map)) as found:
        warn(found.warnings)
        kept = keep(found.examples)
    warn(kept.warnings)
    print(f"Imported {counted(len(kept.examples), 'example')}.")


@examples.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    datasets: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[DATASET]...", help="Convert these instead.", show_default=False),
    ] = None,
    class_map: ClassMap = None,
) -> None:
    """Write your examples in YOLO layout."""
    from scorer.teaching.examples.gathering import gathered
    from scorer.teaching.examples.transfer import export_to
    from vision.datasets.export import NO_FLIPS

    with gathered(datasets or [], aliases(class_map), kept=not datasets) as found:
        warn(found.warnings)
        written = export_to(folder, found.examples)
    warn(written.warnings)
    print(f"Exported {counted(len(written.examples), 'picture')} to {printable(folder)}")
    print(NO_FLIPS)
