"""Stage 5: the state machine, with a function for each state of `cycle.py`.

Only taking ends a throw. Until then, whatever moves the pigs is the same throw.
"""

from dataclasses import replace

from vision.networks.arrival import ThrowOdds, Way
from vision.networks.change import Place
from vision.watching.cycle import (
    Absence,
    CountState,
    Doubt,
    Finding,
    Found,
    InHand,
    Lying,
    Stage,
    Thrown,
    Unseen,
)
from vision.watching.observation import Observation, Pigs
from vision.watching.tabletop import Tabletop
from vision.watching.tuning import Tuning


def step(
    state: CountState, seen: Observation, odds: ThrowOdds, tuning: Tuning
) -> tuple[CountState, list[Finding]]:
    """The next state, and what was found. It changes none of its arguments."""
    table, stage = Tabletop(state, seen, odds, tuning), state.stage
    visited: set[type[Stage]] = set()
    while type(stage) not in visited:  # One frame may take the pigs through several states.
        visited.add(type(stage))
        match stage:
            case InHand():
                stage = _in_hand(table)
            case Thrown():
                stage = _thrown(table, stage)
            case Lying():
                stage = _lying(table)
            case Unseen():
                stage = _unseen(table)
    return table.state(stage), table.findings


def _in_hand(table: Tabletop) -> Stage:
    if table.is_as_it_lay:
        return Lying()
    if pigs := table.landed:
        return _land(table, pigs)
    if table.loose:
        table.find(Found.FLYING, "a pig came with no hand on it", table.loose)
        return Thrown(table.time)
    table.set_aside_idle_pigs()
    return InHand()


def _thrown(table: Tabletop, throw: Thrown) -> Stage:
    if pigs := table.landed:
        return _land(table, pigs)
    gone = {pig.id for pig in table.seen.pigs if pig.place is Place.BARE and pig.touched}
    if any(pig.resting and pig.id in gone for pig in throw.pigs):
        throw = replace(throw, is_taken=True)
    if table.loose if throw.is_taken else table.fresh:
        is_certain = len(table.loose) > 1 or any(pig.resting for pig in table.loose)
        throw = Thrown(table.time, table.fresh, throw.is_certain or is_certain)
        free = (pig for pig in table.resting if pig.way is not Way.HELD)
        lone = tuple(sorted(free, key=lambda pig: not pig.is_loose))[:1]
        is_cut_to = lone == table.fresh and lone[0].way is Way.CUT and table.is_edit(lone)
        if not (lone and (table.is_overdue or (is_cut_to and table.have_settled(lone)))):
            return throw
        if throw.is_certain:
            return _land(table, lone)
        table.set_aside(lone, "one pig alone")
    elif not table.is_as_it_lay:
        patience = table.stillness if throw.is_taken else table.tuning.longest_flight
        if table.time - throw.seen_at <= patience and not table.seen.is_last:
            return throw
        if throw.is_certain:
            lay = throw.seen_at - throw.pigs[0].since > table.stillness and len(throw.pigs) == 1
            table.find(Found.LOST if lay else Found.SNATCHED, "they did not stay", throw.pigs)
            table.settle(())
            return InHand()
    table.find(Found.NO_THROW, "no pigs landed")
    return InHand()


def _lying(table: Tabletop) -> Stage:
    if table.missing:
        return Unseen()
    table.absence = Absence(table.time, table.time, gone=False)
    late = table.is_recent and len(table.fresh) == 1 and table.resting and table.loose
    if late and len(table.pair) == 1 and table.pair[0].is_loose:
        return _moved(table, (*table.pair, *table.resting), "the other pig has come")
    if table.landed or (len(table.loose) > 1 and not table.is_recent):
        table.find(Found.TAKEN, "another pair is in play")
        table.put_pair_aside()
        return InHand()
    table.set_aside_idle_pigs()
    return Lying()


def _unseen(table: Tabletop) -> Stage:
    """It ends by comparing the pigs with how they lay."""
    if not table.missing:
        return Lying()
    absence, lying = table.absence, table.lying
    if absence.gone and (absence.hand or table.loose):
        table.find(Found.TAKEN, "the pigs were picked up")
        return InHand()

    pigs = table.landed
    is_alone = len(table.fresh) == len(table.resting) == 1
    if is_alone and (lying or (table.have_settled(table.resting) and not absence.gone)):
        pigs = (*lying, *table.resting)
    if not pigs:
        return Unseen()
    new = tuple(pig for pig in pigs if pig not in lying)
    far = table.are_far(new)
    sudden = table.was_at_rest and any(p.way is Way.CUT for p in new) and (far or len(new) > 1)
    carried = absence.hand and any(pig.way in (Way.PLACED, Way.HELD) for pig in new)
    by_hand = absence.covered or carried
    if not (absence.vanished or any(pig.after_gap for pig in new)):
        if absence.blind and not table.have_settled(new):
            return Unseen()  # The camera may be swinging.
        if not table.had_settled:
            return _moved(table, pigs, "the pigs had not settled")
        if not (by_hand or sudden or (far and len(new) > 1)):
            return _moved(table, pigs, "no hand has moved the pigs")
    if len(new) > 1:
        return _land(table, pigs)
    rethrown = new[0].is_loose and far
    if not (table.is_overdue or (table.is_still and not (by_hand and rethrown))):
        return Unseen()  # The other may be yet to move, or to be found.
    if rethrown or not by_hand:
        return _land(table, pigs)
    table.find(Found.TAKEN, "a hand has moved one pig")
    if len(pigs) > 1 and all(pig.in_pen for pig in pigs):
        table.find(Found.PENNED, "the second pig has joined the first", pigs)
    table.settle(pigs)
    return Lying()


def _moved(table: Tabletop, pigs: Pigs, reason: str) -> Stage:
    table.find(Found.MOVED, reason, pigs)
    # A pig that is still missing is one of the pair yet, and may turn up.
    lost = sorted(table.missing, key=lambda pig: -pig.box.distance(pigs[0].box))
    table.take_as_pair((*pigs, *lost[: len(table.pair) - 1]))
    return Lying()


def _land(table: Tabletop, pigs: Pigs) -> Stage:
    """Pigs that are not the last throw have come to rest: thrown, set down, or unseen."""
    absence, tuning = table.absence, table.tuning
    new = tuple(pig for pig in pigs[:2] if pig not in table.lying)
    chance = table.odds.chance([pig.arrival for pig in new])
    seen_taken = absence.gone and (absence.hand or not absence.blind)
    unseen = any(pig.after_gap for pig in new) or (
        all(pig.is_sudden for pig in new) and (absence.blind or not seen_taken)
    )
    doubts: tuple[str, ...] = ()
    is_penned = len(pigs) > 1 and all(pig.in_pen for pig in pigs)
    if is_penned and any(pig.after_gap for pig in new):
        return _set_down(table, Found.PENNED, pigs, chance)
    if unseen:
        doubts = () if table.is_edit(new) else (Doubt.UNSEEN,)
    elif all(pig.arrival.handled_for < tuning.setting_down for pig in new):
        doubts = (Doubt.MAY_BE_SET_DOWN,)
    elif is_penned and chance < 0.5:
        return _set_down(table, Found.PENNED, pigs, chance)
    elif len(pigs) > 1 and chance <= tuning.placed:
        return _set_down(table, Found.SET_DOWN, pigs, chance)
    elif len(new) < len(pigs[:2]):
        doubts = (Doubt.ONE_MOVED,)
    elif chance < tuning.thrown:
        doubts = (Doubt.MAY_BE_SET_DOWN,)
    elif not (table.was_taken(new) or (absence.blind and table.is_edit(new))):
        doubts = (Doubt.NOT_TAKEN,)
    in_place = not (absence.gone or absence.covered or absence.blind or table.are_far(new))
    found = Found.LANDED_AGAIN if in_place else Found.LANDED
    table.find(found, "unseen" if unseen else "thrown", pigs, doubts, None if unseen else chance)
    table.settle(pigs)
    return Lying()


def _set_down(table: Tabletop, found: Found, pigs: Pigs, chance: float) -> Stage:
    table.find(found, "set down", pigs, chance=chance)
    table.settle(pigs)
    return Lying()
