// The game as the whole table sees it.

import { send } from "../api.js";
import { createStage } from "../camera/stage.js";
import { $, fill, h, redraw } from "../dom.js";
import { icon } from "../icons.js";
import { closeDialog } from "../notices.js";
import { state } from "../state.js";
import { isBust, pointsText, posePad } from "../throws.js";
import { createCoach } from "./coach.js";
import { createControls, throwByHand } from "./controls.js";
import { mend } from "./mend.js";
import { questionCard } from "./question.js";
import { lastThrow, playerCards, turnCard } from "./scoreboard.js";
import { scorepad } from "./scorepad.js";
import { winnerCard } from "./winner.js";

/** The height in the picture at which large letters hide least. */
function clearOfPigs() {
  const { pigs, size } = state.camera;
  const room = (y) =>
    Math.min(1, ...pigs.map(({ box }) => Math.abs((box[1] + box[3]) / 2 / size[1] - y)));
  return `${100 * [0.85, 0.55, 0.25].reduce((best, y) => (room(y) > room(best) ? y : best))}%`;
}

export function gamePage() {
  const pad = posePad(throwByHand);
  const stage = createStage([
    pad.element,
    h("a", { class: "button quiet", href: "#/camera" }, icon("camera"), "Set up a camera"),
  ]);
  const controls = createControls(pad);
  const coach = createCoach();
  const players = h("ol", { class: "players", "aria-label": "Totals" });
  const turn = h("section", { class: "turn-slot" });
  const last = h("section", { class: "last-slot", "aria-label": "Last throw" });
  const question = h("section", { class: "question cover", "aria-label": "Question" });
  // The second half of a double click must not answer the question that comes next.
  question.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
  const winner = h("section", { class: "winner cover", "aria-label": "Result" });
  const queue = h("p", { class: "queue" });
  const flash = h("div", { class: "flash", "aria-hidden": "true" });
  const again = h(
    "button",
    { class: "primary again", onclick: () => send({ type: "rematch" }) },
    "Watch again",
  );
  const turns = h("ol", { class: "scorepad", "aria-label": "Scorepad" });
  const element = h(
    "div",
    { class: "game" },
    players,
    h("div", { class: "arena" }, stage.element, flash, again, question, winner, queue),
    h("div", { class: "side" }, turn, last, coach.element, controls.element),
    turns,
  );
  let drawn = null;

  function drawTable(table) {
    const { game } = table;
    const names = game.players.map(({ name }) => name);
    element.classList.toggle("asking", table.question !== null);
    element.classList.toggle("over", game.over);
    redraw(players, game.version, () => playerCards(game));
    redraw(turn, game.version, () => turnCard(game));
    redraw(last, [game.last_throw, names], () => lastThrow(game));
    redraw(turns, game.version, () => scorepad(game, (move) => mend(game, move)));
    redraw(
      question,
      [table.question, names],
      () => table.question && questionCard(table.question, game),
    );
    redraw(winner, game.over && game.version, () => game.over && winnerCard(game));
    redraw(
      queue,
      table.waiting,
      () =>
        table.waiting.length > 0 && `Up next: ${table.waiting.map(({ text }) => text).join(", ")}`,
    );
    coach.update(table);
    if (!drawn) return;
    if (table.question?.id !== drawn.question?.id) {
      if ($("dialog.answering")) closeDialog();
      if (table.question) question.scrollIntoView({ block: "nearest" });
    }
    if (game.turn !== drawn.game.turn) showPlayerUp();
    celebrate(game, drawn.game);
  }

  function showPlayerUp() {
    const card = $(".up", players);
    if (card)
      players.scrollLeft =
        card.offsetLeft - players.offsetLeft - (players.clientWidth - card.clientWidth) / 2;
  }

  /** Large letters over the picture, for those at the far end of the table. */
  function celebrate(game, before) {
    const [now, was] = [game.last_throw, before.last_throw];
    const newest = game.turns.at(-1);
    const show = (mood, ...words) =>
      fill(flash, h("p", { class: mood, style: { top: clearOfPigs() } }, words));
    if (
      now &&
      (now.move > before.version || (now.move === was?.move && now.throw.label !== was.throw.label))
    ) {
      if (isBust(now.throw)) show("bust", `${now.throw.label}!`);
      else show("scored", now.throw.label, h("b", {}, pointsText(now.throw)));
    } else if (newest?.ending === "banked" && newest.moves.at(-1).move > before.version) {
      show("banked", "Banked", h("b", {}, newest.points));
    }
  }

  return {
    element,
    update() {
      const { table, camera, server } = state;
      if (table !== drawn) drawTable(table);
      drawn = table;
      element.classList.toggle("by-hand", !camera.has_picture);
      again.hidden = !(server.demo && camera.state === "ended");
      stage.update();
      controls.update();
    },
    leave() {
      stage.leave();
      controls.leave();
    },
  };
}
