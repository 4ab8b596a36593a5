// The players who come back: their looks and their records.

import { send } from "../api.js";
import { crops } from "../crops.js";
import { h, redraw } from "../dom.js";
import { closeDialog, openDialog, sentence } from "../notices.js";
import { pigOf, PIGS } from "../pigs.js";
import { COLOURS, colourOf } from "../players.js";
import { state } from "../state.js";
import { oneIn } from "../throws.js";
import { heading, keptFresh, plural, toggle } from "./parts.js";

export const ADDING_UP = [
  "I’ll add it up",
  "The page waits for this player to give the turn’s total.",
];

function change(player, others) {
  const now = { ...player };
  const looks = h("div", { class: "stack" });
  function set(fields) {
    send({ type: "profile", name: player.name, ...fields });
    Object.assign(now, fields);
    draw();
  }
  const choice = (field, label, n) =>
    h(
      "button",
      {
        style: colourOf({ ...now, [field]: n }),
        "aria-label": label,
        "aria-pressed": `${now[field] === n}`,
        onclick: () => set({ [field]: n }),
      },
      field === "pig" ? pigOf({ pig: n }) : h("span", { class: "key" }),
    );
  const draw = () =>
    redraw(looks, [now.colour, now.pig], () => [
      h(
        "div",
        { class: "looks" },
        Object.keys(COLOURS).map((name, n) => choice("colour", name, n)),
      ),
      h(
        "div",
        { class: "looks" },
        PIGS.map(([name], n) => choice("pig", name, n)),
      ),
    ]);
  const merge = (name, into) =>
    send({ type: "merge", name, into }).then((ok) => ok && closeDialog());
  const same = h(
    "select",
    { class: "grow", "aria-label": "The same player as" },
    others.map(({ name }) => h("option", { value: name }, name)),
  );
  draw();
  openDialog(
    player.name,
    looks,
    toggle(...ADDING_UP, player.adds_up, (adds_up) => set({ adds_up })),
    others.length > 0 && [
      h("p", {}, "Is this another spelling of someone else? Their records become one."),
      h(
        "div",
        { class: "row" },
        same,
        h("button", { onclick: () => merge(player.name, same.value) }, "Merge"),
      ),
    ],
    player.spellings.map((name) =>
      h("button", { onclick: () => merge(name, null) }, `${name} is somebody else`),
    ),
  ).classList.add("narrow");
}

function card(player, everyone) {
  const { name, wins, games, best_turn, rarest, rivals, spellings } = player;
  const others = everyone.filter((one) => one !== player);
  return h(
    "li",
    { class: "card stack record", style: colourOf(player) },
    h(
      "div",
      { class: "row" },
      pigOf(player),
      h("h2", { class: "grow" }, h("bdi", {}, name)),
      h(
        "button",
        { "aria-label": `Change ${name}`, onclick: () => change(player, others) },
        "Change",
      ),
    ),
    spellings.length > 0 && h("small", {}, `Also written ${spellings.join(", ")}`),
    h("p", {}, h("b", {}, plural(wins, "win")), ` in ${plural(games, "game")}`),
    best_turn > 0 && h("p", {}, "Best turn: ", h("b", {}, best_turn)),
    rivals.map(({ name, won, lost }) =>
      h("p", {}, "Against ", h("bdi", {}, name), ": ", h("b", {}, `won ${won}, lost ${lost}`)),
    ),
    rarest &&
      h(
        "div",
        { class: "row rarest" },
        crops(rarest),
        h(
          "p",
          { class: "grow" },
          "Rarest throw: ",
          h("b", {}, rarest.throw.label),
          h("small", {}, oneIn(rarest.throw)),
        ),
      ),
  );
}

export function playersPage() {
  const body = h("div", { class: "stack" });
  const note = (text) => h("p", { class: "card" }, text);
  const build = ({ players, problems }) => [
    problems.map((problem) => note(`Not counted. ${sentence(problem)}.`)),
    players.length
      ? h(
          "ul",
          { class: "records" },
          players.map((player) => card(player, players)),
        )
      : note("Nobody has played yet. Each player’s records are kept here."),
  ];
  const fresh = keptFresh(
    () => "/players",
    (found) => redraw(body, found, () => build(found)),
    ({ message }) => redraw(body, message, () => note(sentence(message))),
  );
  return {
    element: h("div", { class: "page stack" }, heading("Players"), body),
    update: () => fresh.update([state.server.run, state.table.serial]),
    leave: fresh.stop,
  };
}
