"""Scoring photos, one at a time or by the folder."""

from scorer.photos.scoring import PhotoScorer, score_photo, score_photos

__all__ = ["PhotoScorer", "score_photo", "score_photos"]
