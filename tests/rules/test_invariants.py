"""Whatever is done to a game, in whatever order, these hold."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from scorer.rules import (
    OINKER,
    PIGGYBACK,
    Banked,
    Called,
    Corrected,
    Game,
    HandedOver,
    IllegalMoveError,
    Inserted,
    InvalidMoveError,
    Joined,
    Left,
    Redone,
    Removed,
    Renamed,
    Reseated,
    Rules,
    Setup,
    Skipped,
    Throw,
    Thrown,
    Undone,
    turns,
)
from scorer.storage import GameStore
from scorer.storage.export import game_json
from vision.reading import Pose

PAIRS = [Throw(first, second) for first in Pose for second in Pose]
throws = st.sampled_from([*PAIRS, *[Throw("side_dot", "side_no_dot")] * 8, OINKER, PIGGYBACK])
players = st.integers(0, 3)
names = st.sampled_from(["A", "b", "D", "E", ""])
turn_moves = st.builds(Thrown, throws) | st.just(Banked()) | st.builds(Called, players, throws)
rules = st.builds(Rules, st.sampled_from([50, 200]), st.booleans(), st.booleans(), st.booleans())


class AnyGame(RuleBasedStateMachine):
    @initialize(count=st.integers(1, 3), rules=rules)
    def begin(self, count, rules):
        self.store = GameStore.in_memory()
        self.game = self.store.create(Setup(tuple("ABC"[:count]), rules))
        self.past, self.future = [], []

    def snapshot(self):
        return self.game.state, tuple(self.game.steps)

    def attempt(self, event):
        before, log = self.snapshot(), tuple(self.game.log)
        try:
            previewed = self.game.preview(event)
        except (IllegalMoveError, InvalidMoveError):
            previewed = None
        assert self.snapshot() == before
        try:
            change = self.game.apply(event)
        except (IllegalMoveError, InvalidMoveError):
            assert previewed is None
            assert (self.snapshot(), tuple(self.game.log)) == (before, log)
            return
        assert change == previewed
        assert change.after == self.game.state
        assert all(sentence.endswith(".") for sentence in change.consequences)
        assert tuple(self.game.log) == (*log, event)
        self.past.append(before)
        self.future.clear()

    @rule(made=st.lists(throws, min_size=1, max_size=3), bank=st.booleans())
    def take_turn(self, made, bank):
        for throw in made:
            self.attempt(Thrown(throw))
        if bank:
            self.attempt(Banked())

    @rule(move=turn_moves | st.builds(Thrown, throws, player=players))
    def move(self, move):
        self.attempt(move)

    @rule(
        move=st.builds(Joined, names)
        | st.builds(Left, players)
        | st.builds(Skipped, players)
        | st.builds(Renamed, players, names)
        | st.builds(Reseated, st.lists(players, unique=True, min_size=2).map(tuple))
    )
    def change_players(self, move):
        self.attempt(move)

    @precondition(lambda self: self.game.steps)
    @rule(data=st.data())
    def edit(self, data):
        targets = st.sampled_from([step.id for step in self.game.steps if step.id])
        edits = (
            st.builds(Corrected, targets, throws, reassign=st.booleans())
            | st.builds(Removed, targets, st.booleans())
            | st.builds(Inserted, targets, turn_moves, st.booleans())
            | st.builds(HandedOver, targets)
        )
        self.attempt(data.draw(edits))

    @precondition(lambda self: self.past)
    @rule()
    def undo_restores(self):
        self.future.append(self.snapshot())
        self.game.apply(Undone())
        assert self.snapshot() == self.past.pop()

    @precondition(lambda self: self.future)
    @rule()
    def redo_restores(self):
        self.past.append(self.snapshot())
        self.game.apply(Redone())
        assert self.snapshot() == self.future.pop()

    @invariant()
    def state_is_sound(self):
        state = self.game.state
        assert all(player.total >= 0 for player in state.players)
        assert state.over or state.players[state.current].playing
        assert all(state.players[winner].playing for winner in state.winners)
        assert (self.game.can_undo, self.game.can_redo) == (bool(self.past), bool(self.future))

    @invariant()
    def an_edit_that_changes_nothing_changes_nothing(self):
        for step in self.game.steps:
            if isinstance(step.move, Thrown) and not step.removed:
                change = self.game.preview(Corrected(step.id, step.move.throw))
                assert change.after.as_json() == change.before.as_json()
                assert not change.conflicts
                return

    def teardown(self):
        if not hasattr(self, "game"):
            return
        with self.store:
            for replayed in Game(self.game.setup, self.game.log), self.store.load(self.game.id):
                assert (replayed.state, tuple(replayed.steps)) == self.snapshot()
            assert len(game_json(self.game)["turns"]) == len(turns(self.game.steps))
            assert all(step.text for step in self.game.steps)


TestAnyGame = AnyGame.TestCase
TestAnyGame.settings = settings(
    max_examples=60, stateful_step_count=30, suppress_health_check=list(HealthCheck)
)
