"""Train the shipped model by models/recipe.yaml. Run it again to resume."""

import argparse
import subprocess
import sys
from pathlib import Path

from rebuilding.recipe import Rebuild, Recipe
from vision.common.errors import SwineherdError
from vision.networks.manifest import FINDER, JUDGE, MANIFEST, READER, Manifest

ROOT = Path(__file__).resolve().parents[1]


def model_at(commit: str, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for name in (FINDER, READER, JUDGE, MANIFEST):
        shown = subprocess.run(
            ["git", "show", f"{commit}:models/{name}"], cwd=ROOT, capture_output=True, check=False
        )
        if shown.returncode:
            sys.exit(f"The recipe starts from commit {commit}, which this clone lacks.")
        (folder / name).write_bytes(shown.stdout)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds sikatrain, hands and surfaces")
    parser.add_argument("--recipe", type=Path, default=ROOT / "models" / "recipe.yaml")
    parser.add_argument("--work", type=Path, default=ROOT / "runs", help="for checkpoints")
    parser.add_argument("--out", type=Path, default=ROOT / "models")
    parser.add_argument("--start", type=Path, help="a model folder, in place of the recipe's start")
    asked = parser.parse_args()
    recipe = Recipe.load(asked.recipe)
    for folder in (*recipe.backdrops, asked.data / "hands", asked.data / "surfaces"):
        if not folder.is_dir():
            print(f"{folder} is missing: going on without its pictures", file=sys.stderr)
    try:
        folder = asked.start or (recipe.start and model_at(recipe.start, asked.work / "start"))
        start = Manifest.load(folder) if folder else None
        rebuild = Rebuild(recipe, asked.data, start, asked.work, lambda s: print(s, flush=True))
        rebuild.write(asked.out)
    except SwineherdError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
