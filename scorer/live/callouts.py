"""What the caller says after each change to the game."""

from dataclasses import dataclass
from typing import Literal

from scorer.live.sums import Sum
from scorer.referee import Level, Notice, Question, QuestionKind
from scorer.rules import (
    Banked,
    Called,
    Change,
    Corrected,
    Event,
    HandedOver,
    Inserted,
    Redone,
    Removed,
    State,
    Step,
    Thrown,
    ThrowName,
    Undone,
)
from scorer.stats import published

Mood = Literal["score", "bust", "bank", "win", "call", "ask", "note", "aside", "trouble"]
"""The page shows an aside or a trouble for a moment, whatever else is on it."""
Sound = Literal["throw", "rare", "bank", "pig_out", "oinker", "question", "win", "right"]


@dataclass(frozen=True)
class Callout:
    text: str
    mood: Mood = "note"
    sound: Sound | None = None


def call_out(change: Change, open_sum: Sum | None = None) -> list[Callout]:
    """Ends with how the game stands, so that a correction leaves nobody with a stale score."""
    said, mood = _event(change)
    event, after = change.event, change.after
    asides = []
    if open_sum and isinstance(event, Thrown):
        said = f"{event.throw.label.replace(' + ', ' and ')}."  # Its points are part of the sum.
    if isinstance(event, Banked) and event.because:
        banker = change.before.name(change.before.turn.player)
        asides.append(Callout(f"{banker} stops, because {event.because}.", "aside"))
    if after.over:
        won = bool(after.winners)
        ending = Callout(
            f"{said} {_result(after)}", "win" if won else "bust", "win" if won else "oinker"
        )
        return [*asides, ending]
    if change.before.owed is None and after.owed is not None:
        said += " Final round!"
    if isinstance(event, Banked) and event.by_seat:
        said += f" {after.name(after.turn.player)} is up."
    elif mood != "call":
        said += f" {open_sum.question if open_sum else standing(after)}"
    return [*asides, Callout(said, mood, _sound(event))]


def _sound(event: Event) -> Sound | None:
    if not isinstance(event, Thrown | Corrected):
        return "bank" if isinstance(event, Banked) else None
    if event.throw.name.busts:
        return "pig_out" if event.throw.name is ThrowName.PIG_OUT else "oinker"
    return "rare" if published.is_rare(event.throw) else "throw"


def question_callout(question: Question) -> Callout:
    if question.throwers:
        return Callout("Who threw that?", "ask", "question")
    if question.throw is None:
        return Callout(
            f"{sentence('. '.join(question.doubts))} Throw again, or enter it.", "ask", "question"
        )
    label = question.throw.label.replace(" + ", " and ")
    ask = "Is that a new throw?" if question.kind is QuestionKind.REPEAT else "Please check."
    return Callout(f"{label}? {ask}", "ask", "question")


def notice_callout(notice: Notice) -> Callout:
    return Callout(sentence(notice.text), "note" if notice.level is Level.NOTE else "trouble")


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].removesuffix('.')}."


def standing(state: State) -> str:
    name = state.name(state.turn.player)
    return f"{name} has {state.turn_points} this turn." if state.throws else f"{name} to throw."


def _event(change: Change) -> tuple[str, Mood]:
    match change.event:
        case Thrown(throw):
            return _thrown(_step(change, change.id)), "bust" if throw.name.busts else "score"
        case Corrected(target, throw, amends=toppled):
            opening = "It toppled!" if toppled else "Correction:"
            said = f"{opening} {_thrown(_step(change, target))}"
            return said, "bust" if throw.name.busts else "score"
        case Banked(by_seat=True):
            before = change.before
            return f"{before.name(before.turn.player)} banked {before.turn_points}.", "bank"
        case Banked():
            step = change.new[-1]
            return f"{step.text}, making {step.after.players[step.player].total}.", "bank"
        case Called():
            return f"Sooee! {change.new[-1].text}.", "call"
        case Inserted(target, Called()):
            return f"Sooee! {_thrown(_step(change, target))}", "note"
        case HandedOver(target):
            step = _step(change, target)
            return f"That was {step.before.name(step.player)}'s throw.", "note"
        case Undone():
            return "Undone.", "note"
        case Redone():
            return "Redone.", "note"
        case Removed():
            return "Struck out.", "note"
    return f"{_step(change, change.id).text}.", "note"


def _step(change: Change, number: int) -> Step:
    return next(step for step in change.new if step.id == number)


def _thrown(step: Step) -> str:
    if not isinstance(step.move, Thrown):
        return f"{step.text}."
    throw = step.move.throw
    said = f"{throw.label}!" if throw.name.busts else f"{throw.label}, {throw.points}."
    if verdict := step.verdict:
        outcome = "right, and wins" if verdict.right else "wrong, and loses"
        said += f" {step.before.name(verdict.caller)} called it {outcome} {step.callers_points}."
    return said.replace(" + ", " and ")


def _result(state: State) -> str:
    names = " and ".join(map(state.name, state.winners))
    if not names:
        return "The game is over."
    return f"{names} wins!" if len(state.winners) == 1 else f"{names} share the win!"
