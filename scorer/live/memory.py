"""The former name of `preferences`."""

from scorer.live.preferences import PreferenceStore as Notebook

__all__ = ["Notebook"]
