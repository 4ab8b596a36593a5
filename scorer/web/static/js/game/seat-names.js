// Each player's name at their side of the picture. Drag it, or use the arrow keys, to move it.

import { aimAt, send } from "../api.js";
import { h } from "../dom.js";
import { colourOf } from "../players.js";

const KEY_TURNS = { ArrowRight: 15, ArrowDown: 15, ArrowLeft: -15, ArrowUp: -15 };
const LEAST_DRAG_PX = 8;
const SIDES = "top,top right,right,bottom right,bottom,bottom left,left,top left".split(",");

const wrapped = (angle) => ((angle % 360) + 360) % 360;

export function createSeatNames() {
  const element = h("div", { class: "seat-names" });
  const tags = new Map();
  const resizing = new ResizeObserver(() => tags.forEach(position));
  resizing.observe(element);

  /** Where the ray from the centre meets the edge. Names with no seat yet wait along the foot. */
  function position(tag) {
    const { button, angle, place } = tag;
    button.classList.toggle("unseated", angle === null);
    button.setAttribute("aria-valuenow", Math.round(angle ?? 0));
    const side = angle === null ? "not known yet" : SIDES[Math.round(angle / 45) % 8];
    button.setAttribute("aria-valuetext", side);
    const { clientWidth: width, clientHeight: height } = element;
    let [x, y] = [place, 1];
    if (angle !== null && width && height) {
      [x, y] = [
        Math.sin((angle * Math.PI) / 180) / width,
        -Math.cos((angle * Math.PI) / 180) / height,
      ];
      const reach = 2 * Math.max(Math.abs(x), Math.abs(y));
      [x, y] = [0.5 + x / reach, 0.5 + y / reach];
    }
    button.style.setProperty("--x", x);
    button.style.setProperty("--y", y);
  }

  function angleOf({ clientX, clientY }) {
    const { left, top, width, height } = element.getBoundingClientRect();
    const radians = Math.atan2(clientX - left - width / 2, top + height / 2 - clientY);
    return wrapped((radians * 180) / Math.PI);
  }

  function createTag(player) {
    const tag = { angle: null, stored: null, grabbed: null, moves: 0, place: 0.5 };
    const show = (angle) => position(Object.assign(tag, { angle }));
    const settle = () => tag.grabbed || tag.moves || show(tag.stored);
    async function store(angle) {
      show(angle);
      tag.moves += 1;
      await send({ type: "place", player, angle }, aimAt());
      tag.moves -= 1;
      settle();
    }
    const isDrag = ({ clientX, clientY }) =>
      tag.grabbed && Math.hypot(clientX - tag.grabbed[0], clientY - tag.grabbed[1]) > LEAST_DRAG_PX;
    function letGo(event) {
      const dragged = event.type === "pointerup" && isDrag(event);
      tag.grabbed = null;
      if (dragged) store(angleOf(event));
      else settle();
    }
    tag.settle = settle;
    tag.button = h("div", {
      class: "seat-name",
      role: "slider",
      tabindex: 0,
      "aria-valuemin": 0,
      "aria-valuemax": 360,
      onpointerdown(event) {
        tag.grabbed = [event.clientX, event.clientY];
        tag.button.setPointerCapture(event.pointerId);
      },
      onpointermove: (event) => isDrag(event) && show(angleOf(event)),
      onpointerup: letGo,
      onpointercancel: letGo,
      onkeydown(event) {
        if (!(event.key in KEY_TURNS)) return;
        event.preventDefault();
        store(wrapped((tag.angle ?? 180) + KEY_TURNS[event.key]));
      },
    });
    element.append(tag.button);
    return tag;
  }

  return {
    element,
    update(places, game) {
      for (const [player, tag] of tags) {
        if (places.some((place) => place.player === player)) continue;
        tag.button.remove();
        tags.delete(player);
      }
      const waiting = places.filter(({ angle }) => angle === null).map(({ player }) => player);
      element.style.setProperty("--waiting", waiting.length);
      const atFoot = ({ angle }) => angle !== null && Math.abs(angle - 180) < 70;
      element.classList.toggle("foot-taken", places.some(atFoot));
      for (const { player, angle } of places) {
        if (!tags.has(player)) tags.set(player, createTag(player));
        const tag = tags.get(player);
        const { name } = game.players[player];
        if (tag.button.textContent !== name) tag.button.textContent = name;
        tag.button.style.setProperty("--player", colourOf(game.players[player])["--player"]);
        tag.button.setAttribute("aria-label", `${name}’s seat`);
        tag.button.classList.toggle("throwing", player === game.current);
        tag.stored = angle;
        tag.place = (waiting.indexOf(player) + 0.5) / waiting.length;
        tag.settle();
      }
    },
  };
}
