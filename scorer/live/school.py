"""The former name of `training_service`."""

from scorer.live.training_service import TrainingService as School
from scorer.retraining.extra import missing_extra

__all__ = ["School", "missing_extra"]
