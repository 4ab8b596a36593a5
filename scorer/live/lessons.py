"""The former name of `game_examples`."""

from scorer.live.game_examples import GameExamples as Lessons

__all__ = ["Lessons"]
