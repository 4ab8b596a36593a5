"""Moved to `vision.datasets.problems`."""

from vision.datasets.problems import some

__all__ = ["some"]
