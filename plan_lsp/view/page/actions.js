// What the buttons, the keys and the pointer can ask for.
/** @import { Box } from "./protocol.js" */
import * as camera from "./camera.js";
import { edit, send, tell } from "./channel.js";
import { html, the } from "./dom.js";
import { allEdges, frame, keyOf } from "./picture.js";

const SMALLEST_CARD = { width: 150, height: 64 };
const LARGEST_CARD = 2000;

/** @param {string | null} key */
export function select(key) {
  selectEdge(null);
  send({ type: "select", key });
}

/** @param {Element | null} edge */
export function selectEdge(edge) {
  allEdges().forEach((each) => each.classList.toggle("selected", each === edge));
  html("disconnect").hidden = !edge;
}

export function removeSelected() {
  const edge = document.querySelector(".edge.selected");
  if (edge) {
    const [need, key] = edge.id.split("-");
    void edit({ type: "disconnect", need, key });
  } else if (frame?.details) {
    void edit({ type: "remove", key: frame.details.key });
  }
  selectEdge(null);
  camera.canvas.focus();
}

export function fit() {
  if (frame) {
    camera.fit(frame.bounds);
  }
}

export const canArrange = () => frame?.tab === "graph" && !frame.isPart;

/**
 * @param {Box} box
 * @param {number} dx
 * @param {number} dy
 * @param {boolean} resizes
 * @returns {Box}
 */
export function shifted({ x, y, width, height }, dx, dy, resizes) {
  /** @type {(length: number, least: number) => number} */
  const within = (length, least) => Math.round(Math.min(LARGEST_CARD, Math.max(least, length)));
  return resizes
    ? { x: Math.round(x), y: Math.round(y), width: within(width + dx, SMALLEST_CARD.width), height: within(height + dy, SMALLEST_CARD.height) }
    : { x: Math.round(x + dx), y: Math.round(y + dy), width, height };
}

/**
 * @param {Element} card
 * @param {Box} place
 */
export async function put(card, place) {
  card.setAttribute("data-box", `${place.x} ${place.y} ${place.width} ${place.height}`);
  if (!(await edit({ type: "move", key: keyOf(card), place }))) {
    send({ type: "hello" }); // draws it where it really is
  }
}

/**
 * Shows a dialog. True if the user went ahead.
 * @param {string} id
 * @returns {Promise<boolean>}
 */
export function confirmed(id) {
  const dialog = the(id, HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "ok")));
}

export async function addCard() {
  const [title, follows] = [the("new-title", HTMLInputElement), the("new-after", HTMLInputElement)];
  const need = frame?.details;
  html("new-after-row").hidden = !need;
  html("new-after-text").textContent = `Waits for “${need?.title}”`;
  follows.checked = true;
  if (await confirmed("adding")) {
    const after = follows.checked ? need?.key : undefined;
    camera.canvas.focus();
    if (await edit({ type: "add", kind: the("new-kind", HTMLSelectElement).value, title: title.value, after })) {
      title.value = "";
    }
  }
}

/** @param {"split" | "expand"} type */
export async function propose(type) {
  const [task, instruction] = [frame?.details, the("instruction", HTMLInputElement)];
  html("proposing-heading").textContent = `${type === "split" ? "Split" : "Expand"} “${task?.title}”`;
  instruction.value = "";
  if (task && (await confirmed("proposing"))) {
    tell("The planner is working…", { stays: true });
    html("cancel").hidden = false;
    await edit({ type, key: task.key, instruction: instruction.value });
    html("cancel").hidden = true;
  }
}
