// Every gesture, without a pointer.
import { addCard, canArrange, confirmed, fit, put, removeSelected, select, shifted } from "./actions.js";
import { canvas, zoom } from "./camera.js";
import { edit } from "./channel.js";
import { boxOf, html } from "./dom.js";
import { allCards, centralCard, keyOf, nearest, selectedCard } from "./picture.js";

const STEP = 20;

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Record<string, () => unknown>} */
const KEYS = {
  "/": () => html("search").focus(),
  "+": () => zoom(1.25),
  "=": () => zoom(1.25),
  "-": () => zoom(0.8),
  "?": () => confirmed("keys"),
  f: fit,
  n: addCard,
  c: () => html("connect").focus(),
  Escape: () => select(null),
};

/** @type {Record<string, () => unknown>} */
const CANVAS_KEYS = { Enter: () => html("card-title").focus(), Delete: removeSelected, Backspace: removeSelected };

/**
 * @param {KeyboardEvent} event
 * @param {[number, number]} arrow
 */
function go(event, [dx, dy]) {
  const card = selectedCard();
  if (card && event.shiftKey) {
    return canArrange() && put(card, shifted(boxOf(card), dx * STEP, dy * STEP, event.altKey));
  }
  const from = card && boxOf(card);
  const next = from
    ? nearest(allCards(), ({ x, y }) => {
        const [ahead, aside] = [(x - from.x) * dx + (y - from.y) * dy, (x - from.x) * dy + (y - from.y) * dx];
        return ahead > 1 ? ahead + 2 * Math.abs(aside) : Infinity;
      })
    : centralCard();
  return next && select(keyOf(next));
}

/** @param {KeyboardEvent} event */
function actionFor(event) {
  const { key, target } = event;
  if (target instanceof Element && target.closest("dialog")) {
    return undefined;
  }
  if (target instanceof Element && target.matches("input, textarea, select")) {
    return key === "Escape" ? () => canvas.focus() : undefined;
  }
  if (event.ctrlKey || event.metaKey) {
    const type = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
    return type ? () => edit({ type }) : undefined;
  }
  const arrow = ARROWS[key];
  return (target === canvas ? (arrow ? () => go(event, arrow) : CANVAS_KEYS[key]) : undefined) ?? KEYS[key];
}

document.addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (action) {
    event.preventDefault();
    event.stopPropagation(); // VS Code listens on the window, and would act on it too
    void action();
  }
});
