"""Tells the players apart by the side of the picture that their throws come from.

Pure: everything is worked out from a game's standing throws, so an undo or a correction mends it.
"""

from scorer.seats.passing import bank_ends_game, next_player, pass_pigs
from scorer.seats.seats import Attribution, Pin, Seat, SeatDoubt, Seats, Sequel

__all__ = [
    "Attribution",
    "Pin",
    "Seat",
    "SeatDoubt",
    "Seats",
    "Sequel",
    "bank_ends_game",
    "next_player",
    "pass_pigs",
]
