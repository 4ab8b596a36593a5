"""The tables of `games.sqlite`, version by version."""

from scorer.storage.database import Schema

_GAMES = (
    # `played` orders the games by their latest event even if the clock is set back.
    """CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT, started TEXT NOT NULL, setup TEXT NOT NULL,
        checksum INTEGER NOT NULL, events INTEGER NOT NULL, finished INTEGER NOT NULL,
        played INTEGER NOT NULL)""",
    "CREATE INDEX recency ON games (played)",
    """CREATE TABLE events (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE, number INTEGER NOT NULL,
        at TEXT NOT NULL, event TEXT NOT NULL, checksum INTEGER NOT NULL,
        PRIMARY KEY (game, number)) WITHOUT ROWID""",
)
_NOTES_AND_RECEIPTS = (
    # A note with no game holds for the whole data folder.
    """CREATE TABLE notes (
        game INTEGER REFERENCES games ON DELETE CASCADE, name TEXT NOT NULL,
        value TEXT NOT NULL, checksum INTEGER NOT NULL, UNIQUE (game, name))""",
    "CREATE TABLE receipts (action TEXT NOT NULL UNIQUE, digest TEXT NOT NULL)",
)

_NEW_EVENTS = ()
"""No table changes, but an older program would misread the computer's games, and late banks."""

GAMES = Schema(
    application_id=int.from_bytes(b"SwGa"), migrations=[_GAMES, _NOTES_AND_RECEIPTS, _NEW_EVENTS]
)
NOTES_SINCE = 2
