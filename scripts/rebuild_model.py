"""Train the shipped model afresh by models/recipe.yaml. Run it again to resume."""

import argparse
import sys
from pathlib import Path

from vision.datasets.loading import open_dataset
from vision.errors import SwineherdError
from vision.training.recipe import Recipe

ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="sikatrain in YOLO layout; only train is used")
    parser.add_argument("--recipe", type=Path, default=ROOT / "models" / "recipe.yaml")
    parser.add_argument("--work", type=Path, default=ROOT / "runs", help="for checkpoints")
    parser.add_argument("--out", type=Path, default=ROOT / "models")
    asked = parser.parse_args()
    recipe = Recipe.load(asked.recipe)
    for folder in recipe.backdrops:
        if not folder.is_dir():
            print(f"{folder} is missing: going on with fewer backdrops", file=sys.stderr)
    try:
        with open_dataset(asked.photos) as dataset:
            photos = [example for example in dataset.examples if example.split == "train"]
            recipe.rebuild(photos, asked.work, asked.out, lambda line: print(line, flush=True))
    except SwineherdError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
