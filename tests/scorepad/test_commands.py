import pytest

from scorer.rules import (
    Called,
    Corrected,
    HandedOver,
    Inserted,
    InvalidMoveError,
    Joined,
    Left,
    Removed,
    Renamed,
    Reseated,
    Skipped,
    Throw,
    Undone,
)
from scorer.scorepad.commands import Confirmed, Request, parse
from tests.rules.moves import (
    BANK,
    OINK,
    OUT,
    PIGGY,
    T15,
    T20,
    T40,
    T60,
    game,
)

STATE = game(players=["Mary Ann", "Mary", "小明", "Trotter", "No #1"]).state


@pytest.mark.parametrize(
    ("lines", "command"),
    [
        ("throw trotter snouter|THROW  Trotter,\tSnouter|trotter and snouter|t s|ts|t t s", T15),
        ("throw leaning jowler Leaning-Jowler|double jowler|jj", T60),
        ("throw side dot side no dot|throw SIDE-DOT side_no_dot|pig out|po|dn", OUT),
        ("oinker|Makin' Bacon|o|throw oinker", OINK),
        ("piggyback|piggy-back|pb", PIGGY),
        ("bank|B|bank # at last|bank #1 #2|bank#", BANK),
        ("undo|u", Undone()),
        ("help|?", Request.HELP),
        ('call mary-ann trotter snouter|call "Mary Ann" mixed combo t s', Called(0, T15.throw)),
        ("call Mary double trotter|hog call mary tt", Called(1, T20.throw)),
        ("call trotter trotter", Called(3, Throw("trotter", "side_no_dot"))),
        ("call No #1 double_snouter # sure of it", Called(4, T40.throw)),
        ("join Player #2|join 'Player #2' # late", Joined("Player #2")),
        ("leave 小明", Left(2)),
        ("skip|skip mary ann", Skipped(0)),
        ("rename Mary Ann to Jo Ann|rename mary ann, Jo Ann", Renamed(0, "Jo Ann")),
        ("order 小明, Mary, Mary Ann|order 小明 Mary Mary Ann", Reseated((2, 1, 0))),
        ("correct 3 trotter snouter|fix 3 to ts", Corrected(3, T15.throw)),
        ("insert 3 bank reassign confirm", Confirmed(Inserted(3, BANK, reassign=True))),
        ("remove 3", Removed(3)),
        ("handover 3|hand over 3|next 3", HandedOver(3)),
    ],
)
def test_spellings(lines, command):
    for line in lines.split("|"):
        assert parse(line, STATE) == command, line


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bnak", "did you mean 'bank'"),
        ("throw troter snouter", "did you mean 'trotter'"),
        ("snouter razerback", "did you mean 'razorback'"),
        ("call Marie sider", "did you mean 'Mary'"),
        ("xyzzy", "help lists"),
        ("throw", "two poses"),
        ("throw trotter", "two poses"),
        ("throw trotter trotter trotter", "two poses"),
        ("throw trotter side", "which side"),
        ("sider", "which side"),
        ("bank 20", "nothing may follow"),
        ("call", "which player"),
        ("call Mary", "names a throw"),
        ("call Mary mixed_combo", "both poses"),
        ("correct trotter", "number"),
        ("insert 2 undo", "can be inserted"),
        ("photo nowhere.jpg", "nowhere.jpg: no such file"),
        ("photo a\0b", "no such file"),
    ],
)
def test_a_refusal_says_what_to_do(line, message):
    with pytest.raises(InvalidMoveError, match=message):
        parse(line, STATE)


def test_a_photo_may_be_quoted_or_have_an_awkward_name(tmp_path):
    file = tmp_path / "Ann's throw #1.JPG"
    file.touch()
    for line in f"photo {file}", f'PHOTO "{file}" # good', f"photo {file} #good":
        assert parse(line, STATE) == file
