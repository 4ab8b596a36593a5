"""`swineherd examples`"""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from scorer.cli.dataset_options import ClassMap, aliases, warn
from scorer.terminal import printable

examples = typer.Typer(help="List, delete, import and export the labelled photos that you keep.")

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
    from scorer.examples.store import ExampleStore
    from scorer.photos.summary import counted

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
        words = ", ".join(filter(None, [pigs, kept.contact, kept.note]))
        print(f"{kept.id}  {kept.saved.astimezone():%Y-%m-%d %H:%M}  {kept.origin:12}  ", end="")
        print(printable(words))
    print(f"{counted(len(every), 'example')} in {printable(store.folder)}")


@examples.command()
def delete(
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID...", show_default=False)] = None,
    everything: Annotated[bool, typer.Option("--all", help="Delete every example.")] = False,
) -> None:
    """Delete examples for good. The photos that they were made from stay."""
    from scorer.examples.store import ExampleError, ExampleStore
    from scorer.photos.summary import counted

    if bool(ids) == everything:
        raise typer.BadParameter("give the ids that `swineherd examples` lists, or --all")
    store = ExampleStore()
    known = store.ids()
    if unknown := sorted(set(ids or []) - set(known)):
        raise ExampleError(f"there is no example {printable(unknown[0])}; nothing was deleted")
    print(f"Deleted {counted(sum(map(store.delete, ids or known)), 'example')}.")


@examples.command("import")
def import_examples(
    datasets: Annotated[list[Path], typer.Argument(metavar="DATASET...")],
    class_map: ClassMap = None,
) -> None:
    """Check datasets and keep their photos as examples, with boxes proposed where needed."""
    from scorer.examples.gathering import gathered
    from scorer.examples.transfer import keep
    from scorer.photos.summary import counted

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
    from scorer.examples.gathering import gathered
    from scorer.examples.transfer import export_to
    from scorer.photos.summary import counted

    with gathered(datasets or [], aliases(class_map), kept=not datasets) as found:
        warn(found.warnings)
        written = export_to(folder, found.examples)
    warn(written.warnings)
    print(f"Exported {counted(len(written.examples), 'picture')} to {printable(folder)}")
