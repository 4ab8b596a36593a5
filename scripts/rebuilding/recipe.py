"""The recipe in `models/`: what to render, and how long to train each network."""

from pathlib import Path
from typing import Literal, Self

import yaml
from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError

from vision.common.errors import SwineherdError


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Stage(_Strict):
    """`vision.training.loop.Schedule` explains most of these."""

    steps: PositiveInt
    batch: PositiveInt
    learning_rate: float
    turn: float = 0.0
    decay: float
    real_share: float = 0.0
    """Of the pictures, that are `sikatrain`'s."""


class Scenes(_Strict):
    lone: PositiveInt
    overhead: PositiveInt
    pairs: PositiveInt
    decoys: PositiveInt
    views: PositiveInt


class Recipe(_Strict):
    format: Literal[3]
    imagenet: str
    backdrops: list[Path]
    renderer: int
    """Raise it after a change to the renderer, so that the shards are rendered anew."""
    shard_size: PositiveInt
    scenes: Scenes
    detector: Stage
    classifier: Stage
    poses: Stage
    change: Stage
    arrival: Stage
    judge_pairs: PositiveInt
    calibration_throws: PositiveInt
    calibration_games: PositiveInt

    @classmethod
    def load(cls, file: Path) -> Self:
        """Raises SwineherdError."""
        try:
            return cls.model_validate(yaml.safe_load(file.read_bytes()))
        except ValidationError as error:
            causes = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise SwineherdError(f"{file} is not a recipe. {'; '.join(causes)}") from error
        except (OSError, yaml.YAMLError) as error:
            raise SwineherdError(f"{file} cannot be read: {error}") from error

    def shortened(self, share: float) -> Self:
        """With that share of the scenes and of each network's steps."""
        recipe = self.model_copy(deep=True)
        recipe.scenes = Scenes(
            **{kind: max(1, round(count * share)) for kind, count in self.scenes}
        )
        for _, stage in recipe:
            if isinstance(stage, Stage):
                stage.steps = max(1, round(stage.steps * share))
        return recipe
