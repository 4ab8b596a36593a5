import pytest

GAME = "throw trotter snouter\nbank\nthrow leaning_jowler side_no_dot\n"
MISREAD = "dd\ntd\nbank\nsd\n"


def test_a_state_at_the_start_and_after_each_line(play):
    result = play(GAME)
    assert (result.status, result.err, len(result.states)) == (0, "", 4)
    players = [{"name": "A", "total": 15, "out": False}, {"name": "B", "total": 0, "out": False}]
    expected = {"players": players, "current": "B", "turn_points": 15, "winners": []}
    assert expected.items() <= result.states[-1].items()


@pytest.mark.parametrize(
    "typed",
    [
        GAME.upper().replace("_", " ").replace("\n", "\r\n").encode("utf-8-sig"),
        GAME.replace("_", "-").replace("\n", "\r").encode(),
        GAME.encode("utf-16"),
        ("# café\n\n" + GAME.replace("\n", " # so\n \t\n")).encode("cp1252"),
        GAME.rstrip().encode(),
    ],
)
def test_how_a_file_was_saved_makes_no_difference(play, typed):
    plain, saved = play(GAME), play(typed)
    assert (saved.status, saved.err) == (0, "")
    assert saved.out.replace('"game": 2', '"game": 1') == plain.out


def test_a_refused_line_changes_nothing_and_reading_goes_on(play):
    result = play("td\n" + "x" * 9000 + "\nfly\x1b[2J\nredo\nundo\nbank\nsd\n")
    assert [state["turn_points"] for state in result.states] == [0, 5, 5, 5, 5, 0, 0, 10]
    assert [line.split(":")[1] for line in result.err.splitlines()] == [
        f" line {n}" for n in (2, 3, 4, 6)
    ]
    assert "\x1b" not in result.err
    assert result.status == 1


def test_a_win_can_be_undone(play):
    result = play("tt\nbank\nundo\n", "--target", "20")
    assert [state["winners"] for state in result.states] == [[], [], ["A"], []]


def test_options_choose_the_rules_and_who_starts(play):
    options = (
        "--players",
        'Mary Ann, "Li, Wei"',
        "--first",
        "li, wei",
        "--hog-call",
        "--final-round",
    )
    result = play("jj\nss\nb\ncall Li, Wei trotter\ntd\npb\n", *options, "--soft-piggyback")
    assert (result.standing, result.states[-1]["winners"]) == (([0, 110], None, 0), ["Li, Wei"])


@pytest.mark.parametrize(
    "options",
    [
        ("--players", "Ann,ann"),
        ("--players", "A,,B"),
        ("--players", ""),
        ("--target", "0"),
        ("--first", "Z"),
        ("3",),
    ],
)
def test_wrong_usage_starts_no_game(run, options):
    assert run("game", *options).status == 2
    assert "No games yet" in run("history").out


def test_resuming(play):
    assert "no unfinished game" in play("", "--resume").err
    play(GAME)
    play("piggyback\n")
    assert play("bank\n", "--resume", "--players", "a,b").standing == ([15, 15], "A", 0)
    assert play("", "--resume", "--target", "50").status == 2
    assert play("undo\n", "--resume", "2").standing == ([0, 0], "A", 0)


def test_in_a_pipe_a_conflict_is_shown_and_needs_confirming(play):
    result = play(MISREAD + "correct 1 pig out\n")
    assert result.standing == ([6, 0], "B", 10)
    assert "A's total goes from 6 to 0" in result.err
    assert play("correct 1 pig out confirm\n", "--resume").standing == ([0, 0], "B", 10)


@pytest.mark.parametrize(
    ("answer", "standing"),
    [("y", ([0, 0], "B", 10)), ("r", ([0, 5], "A", 10)), ("", ([6, 0], "B", 10))],
)
def test_in_a_terminal_a_conflict_is_asked_about(play, answer, standing):
    result = play(f"{MISREAD}correct 1 po\n{answer}\n", terminal=True)
    assert "no longer counts" in result.err
    assert result.standing == standing


def test_a_forgotten_bank_is_one_line(play):
    assert play("td\nsd\nbank\nhandover 2\n").standing == ([5, 10], "A", 0)


def test_a_terminal_asks_for_names_and_forgives_typos(run):
    typed = "Ann,ann\nAnn, Bo\nhelp\nbnak\njj\nss\npad\nadvise\nb\nchances\nq\n"
    result = run("game", typed=typed, terminal=True)
    assert result.status == 0
    assert "Ann 0+60> " in result.err
    for shown in (
        "handover N",
        "Bank to win!",
        "[2] Double Snouter 40",
        "Bank 100.",
        "Ann wins!",
        "53%",
    ):
        assert shown in result.out
