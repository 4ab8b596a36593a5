// The menu's list of players. Its fields are never drawn again, so play cannot wipe a typed name.

import { aimAt, send } from "../api.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { ADDING_UP } from "../pages/players.js";
import { colourOf } from "../players.js";
import { state } from "../state.js";

const nameField = (more) =>
  h("input", { class: "grow", maxlength: 60, autocomplete: "off", ...more });

function playerRow(player) {
  const current = () => state.table.game.players[player];
  const field = nameField({
    async onchange() {
      await send({ type: "rename", player, name: field.value }, aimAt());
      field.value = field.defaultValue = current().name;
    },
  });
  function moveUp() {
    const order = [...state.table.game.seating];
    const seat = order.indexOf(player);
    order.splice(seat - 1, 0, ...order.splice(seat, 1));
    send({ type: "reseat", order }, aimAt());
  }
  function comeOrGo() {
    const { name, left } = current();
    send(left ? { type: "join", name } : { type: "leave", player }, aimAt());
  }
  const skip = h(
    "button",
    { onclick: () => send({ type: "skip", player }, aimAt("turn")) },
    "Skip",
  );
  const up = h("button", { onclick: moveUp }, icon("up"));
  const adds = h(
    "button",
    {
      title: ADDING_UP.join(". "),
      onclick: () => send({ type: "profile", name: current().name, adds_up: !current().adds_up }),
    },
    "1+2",
  );
  const leave = h("button", { class: "leave", onclick: comeOrGo });
  const element = h("li", { class: "row" }, field, adds, skip, up, leave);

  return {
    element,
    update(game) {
      const { name, left, out, computer, adds_up } = game.players[player];
      element.style.setProperty("--player", colourOf(game.players[player])["--player"]);
      adds.disabled = Boolean(computer);
      adds.setAttribute("aria-pressed", adds_up);
      adds.setAttribute("aria-label", `1+2: ${name} adds it up`);
      if (field.value === field.defaultValue && field.value !== name) field.value = name;
      field.defaultValue = name;
      field.setAttribute("aria-label", `Name of ${name}`);
      skip.disabled = game.over || player !== game.current || game.throws > 0;
      up.setAttribute("aria-label", `Move ${name} up`);
      up.disabled = game.over || game.seating[0] === player;
      leave.disabled = game.over || out;
      leave.textContent = leave.dataset.target = left ? "Rejoin" : "Leave";
    },
  };
}

export function createPlayerList() {
  const rows = [];
  const list = h("ol", { class: "stack seats" });
  const newcomer = nameField({
    required: true,
    placeholder: "Another player",
    "aria-label": "Another player",
  });
  async function join(event) {
    event.preventDefault();
    const name = newcomer.value;
    if ((await send({ type: "join", name }, aimAt())) && newcomer.value === name)
      newcomer.value = "";
  }
  const element = h(
    "div",
    { class: "stack" },
    h("h3", {}, "Players"),
    list,
    h("small", {}, `1+2 is “${ADDING_UP[0]}”. ${ADDING_UP[1]}`),
    h("form", { class: "row", onsubmit: join }, newcomer, h("button", {}, icon("add"), "Join")),
  );

  function update(game) {
    element.hidden = !game;
    if (!game) return;
    const seated = game.seating.map((player) => (rows[player] ??= playerRow(player)));
    for (const row of seated) row.update(game);
    // Moving the row that is being typed in would take its focus, so the others move round it.
    const elements = seated.map((row) => row.element);
    if (
      elements.length === list.children.length &&
      elements.every((one, n) => one === list.children[n])
    )
      return;
    const focused = elements.findIndex((one) => one.contains(document.activeElement));
    if (focused < 0) return list.replaceChildren(...elements);
    for (const one of [...list.children]) if (one !== elements[focused]) one.remove();
    elements[focused].before(...elements.slice(0, focused));
    elements[focused].after(...elements.slice(focused + 1));
  }
  return { element, update };
}
