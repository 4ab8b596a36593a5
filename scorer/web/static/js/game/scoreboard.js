// Everyone's total, whose turn it is, and the last throw.

import { crops } from "../crops.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { pigOf } from "../pigs.js";
import { colourOf, lettersOf, named } from "../players.js";
import { isBust, pointsText } from "../throws.js";
import { mend } from "./mend.js";
import { areRulesNew, showRules } from "./rules.js";

const LOSSES = { pig_out: "loses the turn", oinker: "loses everything" };

/** Here and below, a player who is `adding` up is not told the answer. */
export function playerCards(game, adding) {
  const share = (points) => `${Math.min(100, (100 * points) / game.rules.target)}%`;
  return game.seating.map((number) => {
    const { name, total, out, left } = game.players[number];
    const up = number === game.current;
    const pending = up && !adding ? game.turn_points : 0;
    const won = game.winners.includes(number);
    const tag = out ? "Out" : left ? "Left" : won ? "Won" : pending ? `+${pending}` : "";
    return h(
      "li",
      {
        class: ["player", (up || won) && "up", (out || left) && "out"],
        "aria-current": up && "true",
        style: {
          ...colourOf(game.players[number]),
          "--banked": share(total),
          "--pending": share(total + pending),
        },
      },
      h("bdi", { class: "name", title: name, style: lettersOf(name) }, name),
      h(
        "span",
        { class: "score" },
        h("span", { class: "total" }, total),
        tag && h("span", { class: "tag" }, tag),
      ),
      h("span", { class: "track" }, pigOf(game.players[number])),
    );
  });
}

/** Takes the turn's place once the game is over, so that nothing moves. */
function bestTurn({ turns, players }) {
  const banked = turns.filter(({ ending }) => ending === "banked");
  if (!banked.length) return null;
  const { player, points } = banked.reduce((best, one) => (one.points > best.points ? one : best));
  return h(
    "div",
    { class: "turn", style: colourOf(players[player]) },
    h("div", { class: "grow" }, h("h2", {}, "Best turn"), named("p", players[player].name, "")),
    h("p", { class: "points" }, h("b", {}, points), h("span", {}, "points")),
  );
}

export function turnCard(game, adding) {
  if (game.over) return bestTurn(game);
  const { name, total } = game.players[game.current];
  const needed = game.rules.target - total - game.turn_points;
  let outlook = `${needed} more to reach ${game.rules.target}`;
  if (game.final_round)
    outlook = `Final round: the best total is ${Math.max(...game.players.map((one) => one.total))}`;
  else if (needed <= 0)
    outlook = game.rules.final_round ? "Bank to start the final round!" : "Bank to win!";
  if (adding) outlook = "Add it up!";
  return h(
    "div",
    { class: "turn", style: colourOf(game.players[game.current]) },
    h(
      "div",
      { class: "grow" },
      named("h1", name, "’s turn"),
      !game.call && h("p", {}, outlook),
      game.call &&
        named("p", game.players[game.call.caller].name, ` calls ${game.call.throw.label}`, "call"),
    ),
    h(
      "p",
      { class: "points" },
      h("b", { id: "turn-points" }, adding ? "?" : game.turn_points),
      h("span", {}, "this turn"),
    ),
  );
}

const outcome = ({ right, caller_points }) =>
  ` called it ${right ? "right: +" : "wrong: −"}${caller_points}`;

export function lastThrow(game, adding) {
  const last = game.last_throw;
  if (!last) {
    return h(
      "div",
      { class: "last empty" },
      h("img", { src: "/static/pig.svg", alt: "" }),
      areRulesNew()
        ? h("button", { onclick: showRules }, "New to the game? See the rules")
        : h("p", {}, "Throw both pigs!"),
    );
  }
  const loss = LOSSES[last.throw.name] ?? (game.rules.soft_piggyback ? LOSSES.oinker : "is out");
  const { verdict } = last;
  return h(
    "button",
    { class: ["last", isBust(last.throw) && "bust"], onclick: () => mend(game, last.move) },
    crops(last),
    h(
      "span",
      { class: "call-line" },
      h("span", { class: "label" }, last.throw.label),
      !isBust(last.throw) && !adding && h("span", { class: "worth" }, pointsText(last.throw)),
    ),
    h(
      "span",
      { class: "by" },
      verdict
        ? named("span", game.players[verdict.caller].name, outcome(verdict), "grow")
        : named(
            "span",
            game.players[last.player].name,
            isBust(last.throw) ? ` ${loss}` : "",
            "grow",
          ),
      last.origin !== "computer" && h("span", { class: "fix" }, icon("edit"), "Correct it"),
    ),
  );
}
