"""The players who come back: how each one looks, and which spellings are one person."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

from scorer.rules import InvalidMoveError, Player
from scorer.rules.names import name_key
from scorer.storage.database import DamagedError
from scorer.storage.games import GameStore
from scorer.storage.notes import Note

LOOKS = 8
"""How many colours the page has, and how many pigs."""


@dataclass(frozen=True)
class Profile:
    colour: int
    pig: int
    adds_up: bool = False
    """Whether they give their turn's total before the page does."""


@dataclass(frozen=True)
class Roster:
    """Names are kept by their `name_key`. Scores are never kept here, but follow from the games."""

    profiles: dict[str, Profile] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)
    """For a name that has been merged into another, that other as it is written."""

    @classmethod
    def of(cls, store: GameStore) -> "Roster":
        """One that is damaged starts afresh, which costs no score."""
        with suppress(DamagedError):
            return store.read(_ROSTER)
        return cls()

    def save(self, store: GameStore) -> None:
        if self != self.of(store):
            store.write(_ROSTER, self)

    def person(self, name: str) -> str:
        """The spelling under which their records are kept."""
        return self.spellings.get(name_key(name), name)

    def at_a_table(self, players: Sequence[Player]) -> list[Profile]:
        """No two share a colour: a newcomer, or the later of two, takes one that is free."""
        known = [self.profiles.get(self._key(player.name)) for player in players]
        spoken_for = [profile.colour for profile in known if profile]
        everyone = [profile.colour for profile in self.profiles.values()]
        seated: list[Profile] = []
        for profile in known:
            taken = [one.colour for one in seated]
            if profile is None or profile.colour in taken:
                uses = [((taken + spoken_for).count(c), everyone.count(c), c) for c in range(LOOKS)]
                *_, free = min(uses)
                profile = replace(profile, colour=free) if profile else Profile(free, free)
            seated.append(profile)
        return seated

    def welcoming(self, players: Sequence[Player]) -> Self:
        """Newcomers keep the looks that they have at this table."""
        keys = (self._key(player.name) for player in players)
        new = dict(zip(keys, self.at_a_table(players), strict=True))
        return replace(self, profiles=new | self.profiles)

    def changed(self, name: str, **changes: Any) -> Self:
        key, roster = self._key(name), self.welcoming([Player(name)])
        profile = replace(roster.profiles[key], **changes)
        return replace(roster, profiles=roster.profiles | {key: profile})

    def merged(self, name: str, into: str) -> Self:
        """Raises `InvalidMoveError`."""
        gone, into = self._key(name), self.person(into)
        if gone == name_key(into):
            raise InvalidMoveError(f"{name} and {into} are one player already")
        moved = {k: into if name_key(v) == gone else v for k, v in self.spellings.items()}
        return replace(self, spellings=moved | {gone: into})

    def parted(self, name: str) -> Self:
        """That spelling is a player of its own again."""
        key = name_key(name)
        return replace(self, spellings={k: v for k, v in self.spellings.items() if k != key})

    def keeping(self, names: Iterable[str]) -> Self:
        """Without a trace of anybody else."""
        used = set(map(name_key, names))
        spellings = {key: name for key, name in self.spellings.items() if key in used}
        kept = used | set(map(name_key, spellings.values()))
        profiles = {key: profile for key, profile in self.profiles.items() if key in kept}
        return replace(self, profiles=profiles, spellings=spellings)

    def _key(self, name: str) -> str:
        return name_key(self.person(name))


_ROSTER = Note("roster", Roster, Roster())
