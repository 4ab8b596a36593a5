"""Labelled pictures: reading them as other tools write them, splitting and exporting them."""

from vision.datasets.example import Dataset, DatasetError, Example, LabelledPig

__all__ = ["Dataset", "DatasetError", "Example", "LabelledPig"]
