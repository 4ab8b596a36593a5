"""Opens the datasets that a command names, with the user's corrections laid over them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from scorer.photos.corrections import Corrections
from scorer.photos.examples import KeptExample
from scorer.photos.listing import list_photos
from scorer.text.terminal import some
from vision.common.invocation import PROGRAM
from vision.datasets import Dataset, DatasetError, Example
from vision.datasets.folders import NoLabelsError
from vision.datasets.loading import open_dataset
from vision.pictures import PictureError, find_pictures


@contextmanager
def gathered(
    paths: Sequence[Path], aliases: Mapping[str, str] | None = None, *, kept: bool = False
) -> Iterator[Dataset]:
    """All of them as one, and with `kept` the user's examples too. Raises DatasetError."""
    corrections = Corrections()
    store = corrections.store
    examples: dict[Path, Example] = {}
    warnings: list[str] = []
    reviewed: set[str] = set()
    withheld: dict[Path, KeptExample] = {}

    def noted(example: Example, labels: KeptExample) -> Example:
        if not labels.is_lesson:
            withheld[example.path.resolve()] = labels
        return example

    def corrected(example: Example) -> Example | None:
        with suppress(PictureError):
            if found := corrections.find(example.path):
                reviewed.add(found.id)
                labelled = store.example(found)
                if not found.mirrored:  # Otherwise only the kept copy is the right way round.
                    labelled = replace(labelled, path=example.path, pigs=found.pigs)
                return noted(replace(labelled, group=example.group, split=example.split), found)
        return None

    def throws_of_videos(folder: Path) -> Iterator[Example]:
        for file in list_photos([folder], videos=True).photos:
            for throw in corrections.of_video(Path(file.file)) if file.is_video else ():
                reviewed.add(throw.id)
                yield noted(store.example(throw), throw)

    with ExitStack() as stack:
        for path in paths:
            try:
                dataset = stack.enter_context(open_dataset(path, aliases))
                found = [corrected(example) or example for example in dataset.examples]
                warnings += dataset.warnings
                pairs = zip(found, dataset.examples, strict=True)
                if changed := [old.path for new, old in pairs if new is not old]:
                    warnings.append(f"your labels from `{PROGRAM} label` win for {some(changed)}")
            except NoLabelsError:
                photos = {file: corrected(Example(file, ())) for file in find_pictures(path)}
                if not (found := [*filter(None, photos.values()), *throws_of_videos(path)]):
                    raise
                if skipped := [file for file, example in photos.items() if example is None]:
                    warnings.append(f"left out, not being labelled yet: {some(skipped)}")
            examples |= {example.path.resolve(): example for example in found}
        for one in store.all(warnings) if kept else ():
            if one.id not in reviewed:
                examples[store.picture(one.id).resolve()] = noted(store.example(one), one)
        lessons = tuple(example for path, example in examples.items() if path not in withheld)
        yield Dataset(lessons, (*warnings, *left_in_doubt(withheld.values())))


def left_in_doubt(examples: Iterable[KeptExample]) -> list[str]:
    """A line for each kind of doubt."""
    doubts: dict[str, list[str]] = {}
    for kept in examples:
        if kept.doubt:
            doubts.setdefault(kept.doubt, []).append(f"{kept.note} ({kept.id})")
    return [
        f"left out until someone settles it: {some(names)}. {doubt}"
        for doubt, names in doubts.items()
    ]


def usual_split(examples: Iterable[Example]) -> str:
    """The one to measure on."""
    present = {example.split for example in examples}
    return next((name for name in ("val", "test") if name in present), "all")


def of_split(examples: Iterable[Example], split: str) -> list[Example]:
    """ "all", or a split by name. Raises DatasetError if that leaves nothing."""
    chosen = [example for example in examples if split in ("all", example.split)]
    if not chosen:
        raise DatasetError(f"the dataset has no {split} split; --split all takes every picture")
    return chosen
