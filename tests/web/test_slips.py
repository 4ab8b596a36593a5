"""The slips of a real table, in Chromium: none of them changes a score."""

import threading
from contextlib import closing

import pytest

from scorer.live import commands
from scorer.rules import OINKER, Rules, Throw
from tests.cameras.waiting import until
from tests.live import stand_ins
from tests.live.looking import news
from tests.live.stand_ins import SNOUTER, TROTTER
from tests.web.rig import Server, devices, expect, totals, turn_points
from tests.web.taps import (
    STOPWATCH,
    button,
    catch_up,
    double_tap,
    instant,
    middle,
    settle,
    touch_screen,
)

UNSURE = ("the left pig may be snouter or leaning jowler",)
FORTY = Throw("snouter", "snouter")
PHOTO = {"name": "throw.jpg", "mimeType": "image/jpeg", "buffer": stand_ins.jpeg()}
BANK, UNDO = commands.Bank(), commands.Retrace(type="undo")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One server and one page serve most tests, since opening them costs more than the test."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch, closing(Server(home)) as server:
        patch.setenv("SWINEHERD_HOME", str(home))
        yield server.start()


@pytest.fixture(scope="module")
def shared_page(server, browser):
    with devices(browser) as open_page:
        yield open_page(server.address, touch_screen("phone on its side"), STOPWATCH)


@pytest.fixture
def table(server, shared_page):
    """Starts a game of three, plays the throws and commands given, and returns its page."""

    def table(*moves, size="laptop"):
        live, page = server.live, shared_page
        page.set_viewport_size(touch_screen(size)["viewport"])
        page.evaluate("location.hash = '#/'; document.querySelector('#toasts').replaceChildren()")
        live.do(commands.SetOptions(confirm_contact=True))
        live.do(commands.NewGame(players=("A", "B", "C"), rules=Rules(hog_call=True)))
        for move in moves:
            (server.hands.throw if isinstance(move, Throw) else live.do)(move)
        catch_up(page, news(live)["serial"])
        return page

    return table


def stored(server, page):
    """The totals, who is up and the turn's points, once the page has nothing more to send."""
    settle(page)
    state = server.live.table.store.load(server.live.table.game.id).state
    return [player.total for player in state.players], state.current, state.turn_points


def test_a_control_rests_for_longer_than_a_double_tap_takes(table):
    page = table(SNOUTER)
    middle(button(page, "Menu"))
    rested = page.evaluate("""() => new Promise((done) => {
      const [opened, hurried] = [performance.now(), setTimeout];
      setTimeout = unhurried;
      document.querySelector("[aria-label=Menu]").click();
      const close = document.querySelector("dialog button");
      const woken = () => {
        if (close.matches("[data-resting]")) return;
        setTimeout = hurried;
        done(performance.now() - opened);
      };
      new MutationObserver(woken).observe(close, { attributeFilter: ["data-resting"] });
    })""")
    assert rested > 450


def test_bank_waits_for_a_photo_and_the_notice_ends_with_it(server, table, monkeypatch):
    page, reader, go = table(TROTTER), server.live.model.reader, threading.Event()
    monkeypatch.setattr(reader, "read", lambda picture: go.wait(60) and reader.reading)
    page.locator(".controls input[type=file]").set_input_files(PHOTO)
    expect(page.get_by_text("Reading the photo…")).to_be_visible()
    page.locator("#bank").click()
    expect(page.get_by_text("Up next: Bank")).to_be_visible()
    go.set()
    expect(totals(page)).to_have_text(["15", "0", "0"])
    settle(page)
    assert not page.get_by_text("Reading the photo…").is_visible()


def test_a_double_tap_on_piggyback_puts_one_player_out_once_confirmed(server, table):
    page = table()
    confirm = page.get_by_role("button", name="Yes, Piggyback")
    double_tap(button(page, "Piggyback"), between=confirm)
    assert stored(server, page) == ([0, 0, 0], 0, 0)
    double_tap(confirm, between=page.locator(".player.out"))
    assert stored(server, page) == ([0, 0, 0], 1, 0)
    assert (server.live.table.game.version, server.live.table.question) == (1, None)

    server.live.do(commands.SetOptions(confirm_contact=False))
    double_tap(button(page, "Oinker"))
    assert stored(server, page) == ([0, 0, 0], 2, 0)


def test_a_double_click_or_space_in_the_correction_dialog(server, table):
    page = table(SNOUTER)
    spot = middle(button(page, "Piggyback"))
    page.locator(".last").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Space")
    assert stored(server, page) == ([0, 0, 0], 0, 10)
    card = middle(button(page.get_by_role("dialog"), "Double Trotter"))
    with instant(page):
        page.mouse.click(*card)
        page.mouse.click(*spot)
    assert stored(server, page) == ([0, 0, 0], 0, 20)
    assert (server.live.table.game.version, server.live.table.question) == (2, None)


def test_a_double_tap_on_the_winning_bank_and_a_late_call_leave_the_winner(server, table):
    turns = FORTY, BANK, FORTY, BANK, TROTTER, BANK, FORTY, FORTY
    page = table(*turns, size="phone on its side")
    undo = button(page, "Undo").bounding_box()
    double_tap(page.locator("#bank"), between=page.get_by_role("heading", name="A wins!"))
    assert stored(server, page) == ([120, 40, 5], None, 0)
    assert button(page, "Undo").bounding_box() == undo

    button(page, "Sooee!").tap()
    button(page.get_by_role("dialog"), "Double Snouter").tap()
    expect(page.get_by_role("dialog", name="This changes what followed")).to_be_visible()
    assert stored(server, page) == ([120, 40, 5], None, 0)
    button(page, "Make the call").tap()
    expect(page.get_by_role("heading", name="B wins!")).to_be_visible()


@pytest.mark.parametrize("meanwhile", ["answer", "undo"])
def test_a_call_on_the_next_throw_keeps_its_meaning(server, table, meanwhile):
    page, live = table(FORTY, BANK, FORTY), server.live
    server.hands.throw(TROTTER, UNSURE if meanwhile == "answer" else ())
    expect(page.locator(".question h2, .last .label").filter(has_text="Trotter")).to_be_visible()
    button(page, "Sooee!").click()
    asked = live.table.question
    live.do(commands.Answer(question=asked.id, throw=FORTY) if asked else UNDO)
    expect(turn_points(page)).to_have_text("80" if asked else "40")
    button(page.get_by_role("dialog"), "Double Snouter").click()
    expect(page.locator(".turn .call")).to_have_text("A calls Double Snouter")
    assert stored(server, page)[0] == [40, 0, 0]


def test_by_hand_answers_an_open_question_and_undo_has_its_redo(server, table):
    page = table()
    server.hands.throw(SNOUTER, UNSURE)
    question = page.get_by_role("heading", name="Snouter?")
    expect(question).to_be_visible()
    button(page, "Undo").click()
    expect(question).to_be_hidden()
    button(page, "Redo").click()
    expect(question).to_be_visible()
    button(page, "By hand").click()
    for pose in ("Trotter", "Side (dot)"):
        button(page.get_by_role("dialog"), pose).click()
    assert stored(server, page) == ([0, 0, 0], 0, 5)
    assert server.live.table.question is None


def test_half_a_throw_is_cleared_by_a_bank_or_an_undo_from_any_device(server, table):
    page = table(SNOUTER)
    for act in (
        page.locator("#bank").click,
        button(page, "Undo").click,
        lambda: server.live.do(BANK),
    ):
        settle(page)
        button(page, "Snouter").click()
        expect(page.get_by_text("Snouter and…")).to_be_visible()
        act()
        expect(page.get_by_text("Tap how each pig landed")).to_be_visible()


def test_striking_out_a_bank_asks_and_gives_the_turn_back(server, table):
    page = table(SNOUTER, BANK, TROTTER)
    button(page, "A banks 10").click()
    button(page, "Strike it out").click()
    dialog = page.get_by_role("dialog", name="This changes what followed")
    expect(dialog).to_contain_text("those points are lost")
    expect(dialog).not_to_contain_text("Move ")
    button(page, "Give the turn back to A").click()
    assert stored(server, page) == ([0, 0, 0], 0, 15)


def test_throws_on_the_new_game_page_go_into_no_game(server, table, open_page):
    page = table(SNOUTER)
    notice = page.get_by_text("Paused while someone sets up a new game")
    other = open_page(f"{server.address}#/new")
    expect(notice).to_be_visible()
    server.hands.throw(TROTTER)
    other.close()
    expect(notice).to_be_hidden()
    server.hands.throw(SNOUTER)
    assert stored(server, page) == ([0, 0, 0], 0, 20)


def test_play_wipes_no_name_that_is_being_typed(server, table):
    page = table()
    button(page, "Menu").click()
    page.get_by_label("Another player").fill("Dee")
    page.get_by_label("Name of B").fill("Bee")
    server.hands.throw(SNOUTER)
    for command in BANK, commands.Reseat(order=(1, 2, 0)), commands.Rename(player=2, name="Sea"):
        server.live.do(command)
    expect(page.get_by_label("Name of Sea")).to_have_value("Sea")
    expect(page.get_by_label("Another player")).to_have_value("Dee")
    page.keyboard.type("!\n")
    expect(page.locator(".player .name")).to_have_text(["Bee!", "Sea", "A"])


def test_a_game_started_elsewhere_wipes_no_names_from_the_set_up_form(server, table):
    page = table()
    server.live.do(commands.DeleteGame(game=server.live.table.game.id))
    page.get_by_role("textbox", name="Player 1").fill("Dee")
    server.live.do(commands.NewGame(players=("A",)))
    expect(button(page, "Join it")).to_be_visible()
    expect(page.get_by_role("textbox", name="Player 1")).to_have_value("Dee")
    button(page, "Join it").click()
    expect(totals(page)).to_have_count(1)


def test_a_phone_that_is_left_on_new_game_does_not_stop_or_replace_the_next(server, table):
    page, live = table(), server.live
    page.evaluate("location.hash = '#/new'")
    until(lambda: live.table.halt)
    live.do(commands.NewGame(players=("Dee", "Eve")))
    game = live.table.game
    expect(button(page, "Join it")).to_be_visible()
    page.get_by_role("textbox", name="Player 1").click()
    button(page, "Start the game").click()
    expect(page.get_by_role("dialog")).to_contain_text("Dee, Eve")
    button(page, "Cancel").click()
    server.hands.throw(SNOUTER)
    assert (live.table.game, game.state.turn_points) == (game, 10)


def test_the_demos_watch_again_keeps_who_starts(server, table):
    publisher = server.live.publisher
    about = publisher.latest()["server"]
    publisher.post("server", about | {"demo": True})
    page = table(FORTY, FORTY, FORTY, BANK)
    button(page.get_by_role("region", name="Result"), "Watch again").click()
    expect(page.get_by_role("heading", name="A’s turn")).to_be_visible()
    publisher.post("server", about)


def test_a_question_leaves_a_phones_totals_in_view(server, table):
    page = table(SNOUTER, BANK, size="phone on its side")
    button(page, "A banks 10").scroll_into_view_if_needed()
    server.hands.throw(OINKER)
    page.get_by_role("button", name="Yes, Oinker").tap()
    expect(page.get_by_role("heading", name="C’s turn")).to_be_visible()
    expect(totals(page).first).to_be_in_viewport(ratio=1)


def test_a_refused_camera_is_not_shown_as_chosen(server, table):
    page = table()
    page.evaluate("""() => {
      navigator.mediaDevices.getUserMedia = () =>
        Promise.reject(new DOMException("", "NotAllowedError"));
      location.hash = "#/camera";
    }""")
    cameras = page.get_by_role("combobox", name="Camera")
    cameras.select_option("browser")
    expect(page.get_by_text("The browser may not use the camera")).to_be_visible()
    expect(cameras).to_have_value("none")


def test_a_double_tap_on_the_second_pig_is_one_throw(server, table):
    table(size="phone")  # So that the keys have only just moved, and rested.
    page = table()
    button(page, "Snouter").click()
    double_tap(button(page, "Trotter"))
    expect(page.get_by_text("Tap how each pig landed")).to_be_visible()
    expect(turn_points(page)).to_have_text("15")
    button(page, "Razorback").dblclick()
    assert stored(server, page) == ([0, 0, 0], 0, 35)


def test_a_second_call_for_one_throw_is_told_who_called(server, table):
    page = table(FORTY, BANK, TROTTER, commands.Call(caller=0, throw=SNOUTER))
    button(page, "Sooee!").click()
    expect(page.locator(".toast")).to_have_text("A has already called.")
    assert page.locator("dialog").count() == 0


def test_whoever_has_passed_the_pigs_may_call_but_not_on_their_own_throw(server, table):
    page = table(FORTY, BANK, FORTY)
    button(page, "Sooee!").click()
    button(page, "B (banks 40)").click()
    button(page, "On the throw just made").click()
    expect(page.locator(".callers button")).to_have_text(["A"])
    expect(button(page, "A")).to_have_attribute("aria-pressed", "true")
    button(page, "On the next throw").click()
    button(page, "B (banks 40)").click()
    button(page.get_by_role("dialog"), "Trotter").click()
    assert stored(server, page) == ([40, 40, 0], 2, 0)
    assert server.live.table.game.state.call.caller == 1


def test_space_banks_after_a_click_and_presses_what_tab_has_chosen(server, table):
    page = table(TROTTER, SNOUTER)
    button(page, "Undo").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Space")
    assert stored(server, page) == ([0, 0, 0], 0, 5)

    server.live.do(commands.UseCamera(source="browser", device="test"))
    server.live.camera.push("test", stand_ins.jpeg(), None)
    page.get_by_role("switch", name="Hands-free").click()
    page.keyboard.press("Space")
    assert stored(server, page) == ([5, 0, 0], 1, 0)
    assert not news(server.live)["options"]["hands_free"]
    server.live.do(commands.SetOptions(hands_free=True))
    server.live.do(commands.UseCamera(source="none"))


def test_deliberate_taps_on_undo_each_count_and_a_double_tap_counts_once(server, table):
    page = table(*[TROTTER] * 6)
    page.mouse.move(*middle(button(page, "Undo")))
    for count in range(1, 5):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_timeout(380)
    assert stored(server, page) == ([0, 0, 0], 0, 10)
    double_tap(button(page, "Undo"))
    assert stored(server, page) == ([0, 0, 0], 0, 5)


def test_a_late_bank_is_the_first_way_to_give_a_throw_to_the_next_player(server, table):
    page = table(SNOUTER, TROTTER, TROTTER, BANK, FORTY, BANK, FORTY, BANK)
    button(page, "A throws Trotter (5)").last.click()
    button(page, "This was the next player's throw").click()
    page.locator("dialog .primary").click()
    assert stored(server, page) == ([15, 45, 40], 0, 0)


def test_the_newest_throw_of_a_long_turn_is_in_view(table):
    page = table(*[TROTTER] * 9, SNOUTER, size="phone")
    expect(button(page, "A throws Snouter (10)")).to_be_in_viewport(ratio=1)


def test_the_new_game_form_leaves_out_who_has_left(server, table):
    page = table(commands.StandUp(type="leave", player=1))
    page.evaluate("location.hash = '#/new'")
    expect(page.get_by_label("Player 2", exact=True)).to_have_value("C")


def test_statistics_follow_the_game_and_keep_a_name_in_any_case(server, table):
    page = table(commands.Rename(player=0, name="Ann"), TROTTER)
    page.evaluate("location.hash = '#/stats?player=ann'")
    expect(page.locator(".overview dd").first).to_have_text("1")
    expect(page.get_by_label("Player", exact=True)).to_have_value("Ann")
    server.hands.throw(SNOUTER)
    expect(page.locator(".overview dd").first).to_have_text("2")
