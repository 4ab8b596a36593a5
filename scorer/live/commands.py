"""What a device can ask of the table. These are the bodies of `POST /api/commands`."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from scorer.rules import Rules, Style, Throw
from scorer.storage.roster import LOOKS
from vision.watching.settings import Mirror, Region

Number = Annotated[int, Field(ge=0, le=2**31)]
Word = Annotated[str, StringConstraints(max_length=200)]


class _Body(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class _Command(_Body):
    id: Word | None = Field(default=None, min_length=1)
    """Chosen by the sender. A command that comes again under the same id does nothing more."""


class Aimed(_Command):
    """Names what the person saw, and is refused once any of that has changed."""

    game: Number | None = None
    version: Number | None = None
    turn: Number | None = None
    latest_throw: Word | None = None
    queued: Number | None = None


class NewGame(_Command):
    type: Literal["new_game"] = "new_game"
    players: tuple[Word, ...] = Field(max_length=200)
    first: Number = 0
    rules: Rules = Rules()
    computer: Style | None = None
    """It is seated after the `players`, and may be `first`."""


class Rematch(Aimed):
    """The same players and rules. The next seat starts, unless `same_first`."""

    type: Literal["rematch"] = "rematch"
    same_first: bool = False


class Resume(_Command):
    type: Literal["resume"] = "resume"
    game: Number


class DeleteGame(_Command):
    type: Literal["delete_game"] = "delete_game"
    game: Number


class Enter(Aimed):
    """With `ask`, an Oinker or Piggyback waits to be confirmed, as the camera's does."""

    type: Literal["throw"] = "throw"
    throw: Throw
    ask: bool = False


class Bank(Aimed):
    type: Literal["bank"] = "bank"


class Call(Aimed):
    """With `ask`, a late call that upsets what followed is refused, with its consequences."""

    type: Literal["call"] = "call"
    caller: Number
    throw: Throw
    late: bool = False
    passed: bool = False
    """The caller is the thrower, who has passed the pigs on."""
    ask: bool = False


class Answer(Aimed):
    type: Literal["answer"] = "answer"
    question: Word
    throw: Throw | None


class Count(Aimed):
    """Counts the pigs that the camera took to have been set down."""

    type: Literal["count"] = "count"
    uncounted: Word


class NameThrower(Aimed):
    """Answers "Who threw that?". With no player, the throw does not count."""

    type: Literal["thrower"] = "thrower"
    question: Word
    player: Number | None


class PlaceSeat(Aimed):
    """Moves a player's seat, in degrees clockwise from the top of the picture."""

    type: Literal["place"] = "place"
    player: Number
    angle: float


class Retrace(Aimed):
    type: Literal["undo", "redo"]


class Edit(Aimed):
    move: Number
    stamp: Word | None = None
    """The move's, as the person saw it."""
    reassign: bool = False
    confirmed: bool = False


class Correct(Edit):
    type: Literal["correct"] = "correct"
    throw: Throw


class Mend(Edit):
    type: Literal["remove", "hand_over"]
    give_back: bool = False
    late_bank: bool = False


class Join(Aimed):
    type: Literal["join"] = "join"
    name: Word


class Rename(Aimed):
    type: Literal["rename"] = "rename"
    player: Number
    name: Word


class StandUp(Aimed):
    type: Literal["leave", "skip"]
    player: Number


class Reseat(Aimed):
    type: Literal["reseat"] = "reseat"
    order: tuple[Number, ...] = Field(max_length=200)


class SetOptions(_Command):
    type: Literal["options"] = "options"
    confirm_contact: bool | None = None
    coach: bool | None = None
    keep_examples: bool | None = None
    hands_free: bool | None = None


class AddUp(Aimed):
    """A player's own total for the turn. None asks to be told."""

    type: Literal["add_up"] = "add_up"
    move: Number
    total: Number | None


class SetProfile(_Command):
    type: Literal["profile"] = "profile"
    name: Word
    colour: int | None = Field(default=None, ge=0, lt=LOOKS)
    pig: int | None = Field(default=None, ge=0, lt=LOOKS)
    adds_up: bool | None = None


class Merge(_Command):
    """Two spellings of one player. With nobody to merge `into`, it undoes that."""

    type: Literal["merge"] = "merge"
    name: Word
    into: Word | None


class Mark(_Body):
    """Fields that are left out stay as they are; a null area or pen is cleared."""

    type: Literal["mark"] = "mark"
    area: Region | None = None
    pen: Region | None = None
    mirror: Mirror = Mirror.AUTO


class Pause(Aimed):
    type: Literal["pause"] = "pause"
    paused: bool


class UseCamera(_Body):
    type: Literal["camera"] = "camera"
    source: Word
    device: Word = ""


Reply = Answer | NameThrower | Count
Seating = Join | Rename | StandUp | Reseat | PlaceSeat
Play = Enter | Bank | Call | Reply | Retrace | Correct | Mend | Seating
Opening = NewGame | Rematch | Resume
AtTable = Play | Opening | DeleteGame | SetOptions | Pause | AddUp | SetProfile | Merge
Command = Annotated[AtTable | Mark | UseCamera, Field(discriminator="type")]
