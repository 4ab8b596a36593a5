"""Two browsers, clumsy fingers and a server that is killed: the stored game is what was meant.

Each gesture says what it means to a plain `Game`, which the stored one must then equal.
"""

import os
import random
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from scorer.rules import (
    OINKER,
    Banked,
    Corrected,
    Game,
    Redone,
    Rules,
    Setup,
    Throw,
    Thrown,
    Undone,
    pose_label,
)
from scorer.storage import GameStore
from tests.web.rig import expect, totals, turn_points
from tests.web.taps import STOPWATCH, button, double_tap, settle, touch_screen
from vision.reading import Pose

SEED = int(os.environ.get("MAYHEM_SEED", "1"))
SETUP = Setup(("A", "B", "C"), Rules(target=1000))
UPRIGHT = Pose.RAZORBACK, Pose.TROTTER, Pose.SNOUTER


class Process:
    """`swineherd play`, which comes back on the same port."""

    def __init__(self):
        self.address = "//:0"
        self.start()

    def start(self):
        options = ["--no-browser", "--source", "none", "--players", "A,B,C", "--target", "1000"]
        self._process = subprocess.Popen(
            [
                sys.executable,
                "-m",
                "scorer",
                "play",
                *options,
                f"--port={urlsplit(self.address).port}",
            ],
            cwd=Path(__file__).parents[2],
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = self._process.stdout.readline().strip()

    def close(self):
        with self._process:
            self._process.kill()


class Family:
    """Each public method is a gesture, by `me` or by the `other` device."""

    def __init__(self, server, pages, chance):
        self._server, self._pages, self._chance = server, pages, chance
        self._meant = Game(SETUP)

    def throw(self, me, other):
        poses = self._chance.choice(UPRIGHT), self._chance.choice(list(Pose))
        for pose in poses:
            button(me, pose_label(pose)).click()
        self._mean(Thrown(Throw(*poses)))

    def double_tap_bank(self, me, other):
        self.throw(other, me)
        double_tap(me.locator("#bank"))
        self._mean(Banked())

    def both_bank_and_one_arrives_late(self, me, other):
        self.throw(me, other)
        held = []
        me.route("**/api/commands", lambda route: held.append(route), times=1)
        with me.expect_request("**/api/commands"):
            me.locator("#bank").click()
        other.locator("#bank").click()
        self._mean(Banked(), watching=[other])
        self._type(other, "44", Throw("trotter", "trotter"), watching=[other])
        held[0].continue_()
        expect(me.get_by_text("That turn had ended")).to_be_visible()

    def double_tap_undo_and_redo(self, me, other):
        self.throw(me, other)
        double_tap(button(me, "Undo"), between=me.locator(".tools button:nth-child(2):enabled"))
        self._mean(Undone())
        double_tap(button(other, "Redo"))
        self._mean(Redone())

    def double_tap_a_correction(self, me, other):
        self._type(me, "41", Throw("trotter", "side_dot"))
        me.locator(".last").click()
        double_tap(button(me.get_by_role("dialog"), "Double Snouter"))
        self._mean(Corrected(self._meant.last_throw.id, Throw("snouter", "snouter")))

    def finish_a_stale_throw(self, me, other):
        button(me, "By hand").click()
        button(me.get_by_role("dialog"), "Snouter").click()
        self.throw(other, me)
        button(me.get_by_role("dialog"), "Trotter").click()
        expect(me.get_by_text("A throw was made or taken back meanwhile")).to_be_visible()

    def finish_a_stale_correction(self, me, other):
        self.throw(me, other)
        me.locator(".last").click()
        expect(me.get_by_role("dialog")).to_be_visible()
        button(other, "Undo").click()
        self._mean(Undone())
        button(me.get_by_role("dialog"), "Oinker").click()
        expect(me.get_by_text("That move has been undone")).to_be_visible()

    def lose_a_reply(self, me, other):
        me.route("**/api/commands", lambda route: (route.fetch(), route.abort()), times=1)
        self.throw(me, other)

    def reload_with_half_a_throw(self, me, other):
        button(me, "Snouter").click()
        me.reload()
        self.throw(me, other)

    def kill_the_server_during_a_question(self, me, other):
        confirm = other.get_by_role("button", name="Yes, Oinker")
        double_tap(button(me, "Oinker"))
        expect(confirm).to_be_visible()
        self._server.close()
        for page in self._pages:
            expect(page.get_by_text("Reconnecting")).to_be_visible()
        button(me, "Not a throw").click()
        expect(me.get_by_text("may not have counted")).to_be_visible()
        self._server.start()
        for page in self._pages:
            expect(page.get_by_text("Reconnecting")).to_be_hidden()
        double_tap(confirm)
        self._mean(Thrown(OINKER))

    def _type(self, page, keys, throw, watching=None):
        page.keyboard.type(keys)
        self._mean(Thrown(throw), watching)

    def _mean(self, event, watching=None):
        self._meant.apply(event)
        self._check(watching or self._pages)

    def _check(self, pages):
        state = self._meant.state
        for page in pages:
            settle(page)
        with GameStore.open() as store:
            game = store.load(1)
        assert (game.version, game.state) == (self._meant.version, state)
        assert [step.text for step in game.steps] == [step.text for step in self._meant.steps]
        for page in pages:
            expect(page.locator(".scorepad .move")).to_have_count(len(game.steps))
            expect(totals(page)).to_have_text([str(player.total) for player in state.players])
            expect(turn_points(page)).to_have_text(str(state.turn_points))


def test_the_stored_game_is_always_what_the_accepted_actions_mean(home, open_page):
    chance = random.Random(SEED)
    gestures = [name for name in vars(Family) if not name.startswith("_")]
    gestures += chance.choices([name for name in gestures if "kill" not in name], k=3)
    chance.shuffle(gestures)
    with closing(Process()) as server:
        pages = [
            open_page(server.address, script=STOPWATCH),
            open_page(server.address, touch_screen("phone"), STOPWATCH),
        ]
        family = Family(server, pages, chance)
        for gesture in gestures:
            family._check(pages)
            getattr(family, gesture)(*chance.sample(pages, 2))
        family._check(pages)
