"""Train a model from public weights, by models/recipe.yaml. Run it again to resume."""

import argparse
import sys
from functools import partial
from pathlib import Path

from rebuilding.rebuild import PARTS, Rebuild
from rebuilding.recipe import Recipe
from vision.common.errors import SwineherdError
from vision.networks.manifest import Manifest

ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds sikatrain, hands and surfaces")
    parser.add_argument("--recipe", type=Path, default=ROOT / "models" / "recipe.yaml")
    parser.add_argument("--work", type=Path, default=ROOT / "runs", help="for shards and results")
    parser.add_argument("--out", type=Path, help="the model folder; by default WORK/rebuilt")
    parser.add_argument("--start", type=Path, help="a model folder to go on from")
    parser.add_argument("--share", type=float, default=1, help="of the recipe's scenes and steps")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="parts to train")
    asked = parser.parse_args()
    if not 0 < asked.share <= 100:
        parser.error("--share must be over 0, and at most 100")
    out, say = asked.out or asked.work / "rebuilt", partial(print, flush=True)
    try:
        recipe = Recipe.load(asked.recipe).shortened(asked.share)
        start = Manifest.load(asked.start) if asked.start else None
        Rebuild(recipe, asked.data, start, asked.work, say).write(out, asked.only)
    except SwineherdError as error:
        sys.exit(str(error))
    say(f"The model is in {out}.")


if __name__ == "__main__":
    main()
