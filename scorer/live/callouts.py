"""What the caller says after each change to the game."""

from dataclasses import dataclass
from typing import Literal

from scorer.referee import Level, Notice, Question, QuestionKind
from scorer.rules import (
    Banked,
    Called,
    Change,
    Corrected,
    HandedOver,
    Inserted,
    Redone,
    Removed,
    State,
    Step,
    Thrown,
    Undone,
)

Mood = Literal["score", "bust", "bank", "win", "call", "ask", "note", "trouble"]


@dataclass(frozen=True)
class Callout:
    text: str
    mood: Mood = "note"


def call_out(change: Change) -> Callout:
    """Ends with how the game stands, so that a correction leaves nobody with a stale score."""
    said, mood = _event(change)
    after = change.after
    if after.over:
        return Callout(f"{said} {_result(after)}", "win" if after.winners else "bust")
    if change.before.owed is None and after.owed is not None:
        said += " Final round!"
    if isinstance(change.event, Banked) and change.event.by_seat:
        said += f" {after.name(after.turn.player)} is up."
    elif mood != "call":
        said += f" {standing(after)}"
    return Callout(said, mood)


def question_callout(question: Question) -> Callout:
    if question.throwers:
        return Callout("Who threw that?", "ask")
    if question.throw is None:
        return Callout(f"{sentence('. '.join(question.doubts))} Throw again, or enter it.", "ask")
    label = question.throw.label.replace(" + ", " and ")
    ask = "Is that a new throw?" if question.kind is QuestionKind.REPEAT else "Please check."
    return Callout(f"{label}? {ask}", "ask")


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
        said += f" {step.before.name(verdict.caller)} called it {outcome} {verdict.points}."
    return said.replace(" + ", " and ")


def _result(state: State) -> str:
    names = " and ".join(map(state.name, state.winners))
    if not names:
        return "The game is over."
    return f"{names} wins!" if len(state.winners) == 1 else f"{names} share the win!"
