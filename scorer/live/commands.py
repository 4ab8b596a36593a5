"""What a device can ask of the table. These are the bodies of `POST /api/commands`."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from scorer.rules import Rules, Throw
from vision.watching.settings import Mirror, Region

Number = Annotated[int, Field(ge=0, le=2**31)]
Word = Annotated[str, StringConstraints(max_length=200)]


class _Command(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class NewGame(_Command):
    type: Literal["new_game"] = "new_game"
    players: tuple[Word, ...] = Field(max_length=200)
    first: Number = 0
    rules: Rules = Rules()


class Rematch(_Command):
    """The same players and rules, and the next seat starts."""

    type: Literal["rematch"] = "rematch"


class Resume(_Command):
    type: Literal["resume"] = "resume"
    game: Number


class DeleteGame(_Command):
    type: Literal["delete_game"] = "delete_game"
    game: Number


class Enter(_Command):
    type: Literal["throw"] = "throw"
    throw: Throw


class Bank(_Command):
    type: Literal["bank"] = "bank"
    turn: Number | None = None


class Call(_Command):
    type: Literal["call"] = "call"
    caller: Number
    throw: Throw
    late: bool = False


class Answer(_Command):
    type: Literal["answer"] = "answer"
    question: Word
    throw: Throw | None


class Retrace(_Command):
    type: Literal["undo", "redo"]
    version: Number | None = None


class _Edit(_Command):
    move: Number
    reassign: bool = False
    confirmed: bool = False
    version: Number | None = None


class Correct(_Edit):
    type: Literal["correct"] = "correct"
    throw: Throw


class Mend(_Edit):
    type: Literal["remove", "hand_over"]


class Join(_Command):
    type: Literal["join"] = "join"
    name: Word


class Rename(_Command):
    type: Literal["rename"] = "rename"
    player: Number
    name: Word


class StandUp(_Command):
    type: Literal["leave", "skip"]
    player: Number


class Reseat(_Command):
    type: Literal["reseat"] = "reseat"
    order: tuple[Number, ...] = Field(max_length=200)


class SetOptions(_Command):
    type: Literal["options"] = "options"
    confirm_contact: bool | None = None
    coach: bool | None = None
    keep_examples: bool | None = None


class Mark(_Command):
    """Fields that are left out stay as they are; a null area or pen is cleared."""

    type: Literal["mark"] = "mark"
    area: Region | None = None
    pen: Region | None = None
    mirror: Mirror = Mirror.AUTO


class Pause(_Command):
    type: Literal["pause"] = "pause"
    paused: bool


class UseCamera(_Command):
    type: Literal["camera"] = "camera"
    source: Word
    device: Word = ""


Play = Enter | Bank | Call | Answer | Retrace | Correct | Mend | Join | Rename | StandUp | Reseat
Opening = NewGame | Rematch | Resume
AtTable = Play | Opening | DeleteGame | SetOptions
Command = Annotated[AtTable | Mark | Pause | UseCamera, Field(discriminator="type")]
