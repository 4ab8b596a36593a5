"""The numbers that the recipe fits once the networks are trained. They travel with the model."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from vision.networks.manifest import JUDGE, Manifest, damaged

USUAL_SIGMA = 0.03
"""A clear pig's keypoint sigma, in pig lengths."""


@dataclass(frozen=True)
class Calibration:
    """The defaults fill in what a model of format 3 lacks."""

    evidence: tuple[float, ...] = (-4.2, 0.9, 1.1, -2.5, -2.6, 5.5, -3.5)
    """Log odds for each item of `verification.evidence`."""
    sharpness: float = 1.0
    """The inverse temperature of the poses' chances, for a clear pig."""
    softening: float = 0.0
    """The power of a pig's keypoint sigma by which that falls, so that poor pictures ask."""

    @classmethod
    def load(cls, manifest: Manifest) -> "Calibration":
        """Raises ModelError."""
        try:
            fields = asdict(cls()) | json.loads(manifest.read(JUDGE))
            evidence = tuple(map(float, fields["evidence"]))
            if len(evidence) != len(cls.evidence):
                raise ValueError
            return cls(evidence, float(fields["sharpness"]), float(fields["softening"]))
        except (ValueError, TypeError) as error:
            raise damaged(manifest.folder, f"{JUDGE} holds no calibration") from error

    def as_fields(self) -> dict[str, Any]:
        return asdict(self)

    def inverse_temperature(self, sigma: float) -> float:
        return float(self.sharpness * (USUAL_SIGMA / max(sigma, USUAL_SIGMA)) ** self.softening)
