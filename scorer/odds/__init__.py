"""What the pigs are likely to do, and what to do about it."""

from scorer.odds.chances import Chances, winning_chances
from scorer.odds.coach import LARGEST_TARGET, Recommendation, advise, advise_scores
from scorer.stats.figures import Stats
from scorer.stats.games import game_stats
from scorer.stats.spreadsheet import write_stats_csv

__all__ = [
    "LARGEST_TARGET",
    "Chances",
    "Recommendation",
    "Stats",
    "advise",
    "advise_scores",
    "game_stats",
    "winning_chances",
    "write_stats_csv",
]
