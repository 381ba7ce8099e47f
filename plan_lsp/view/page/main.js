// The page's entry point. It holds no plan logic: it shows frames, and reports gestures.
/** @import { Frame } from "./protocol.js" */
import { addCard, confirmed, fit, propose, removeSelected, select } from "./actions.js";
import { canvas, zoom } from "./camera.js";
import { connect, edit, inPanel, send } from "./channel.js";
import { showDetails } from "./details.js";
import { fill, html, make, offer, problemLine, the } from "./dom.js";
import { asValues, Editing } from "./editing.js";
import "./keyboard.js";
import * as picture from "./picture.js";
import "./pointer.js";

const search = the("search", HTMLInputElement);
const owner = the("owner", HTMLSelectElement);
const state = the("state", HTMLSelectElement);
const title = new Editing(html("title"), () => null, "title");
const description = new Editing(html("description"), () => null, "description");
const view = { tab: "graph", direction: "LR", near: false };

/** @param {Partial<typeof view>} change */
function look(change = {}) {
  Object.assign(view, change);
  html("graph").ariaSelected = String(view.tab === "graph");
  html("timeline").ariaSelected = String(view.tab === "timeline");
  html("layout-tools").hidden = view.tab !== "graph";
  html("direction").ariaPressed = String(view.direction === "TB");
  html("near").ariaPressed = String(view.near);
  send({ type: "show", ...view, query: search.value, owner: owner.value, state: state.value });
}

/** @param {Frame} frame */
function show(frame) {
  const { heading, notes } = frame;
  document.title = heading.title || "Plan";
  title.show(asValues(heading.title));
  description.show(asValues(heading.description));
  the("description", HTMLTextAreaElement).placeholder = heading.request || "Add a description";
  html("progress-text").textContent = heading.progress.text;
  Object.assign(html("progress-bar"), { max: heading.progress.tasks || 1, value: heading.progress.done });
  const filtered = owner.value;
  offer(owner, "Any owner", heading.owners.map((name) => [name, name]));
  offer(state, "Any status", Object.entries(heading.states));
  if (owner.value !== filtered || frame.tab !== view.tab || frame.direction !== view.direction) {
    look(); // that owner has gone, or the server has started afresh
  }
  html("found").textContent = frame.matches ? `${frame.matchCount} found` : "";
  fill(html("notes"), [notes, heading.problems], () => [
    ...notes.map((note) => make("p", {}, note)),
    ...heading.problems.map(problemLine),
  ]);
  showDetails(frame.details);
  picture.show(frame);
  html("empty").hidden = picture.allCards().length > 0 || notes.length > 0;
  html("disconnect").hidden = !document.querySelector(".edge.selected");
}

/** @type {Record<string, () => unknown>} */
const BUTTONS = {
  graph: () => look({ tab: "graph" }),
  timeline: () => look({ tab: "timeline" }),
  direction: () => look({ direction: view.direction === "LR" ? "TB" : "LR" }),
  near: () => look({ near: !view.near }),
  reset: () => edit({ type: "reset" }),
  undo: () => edit({ type: "undo" }),
  redo: () => edit({ type: "redo" }),
  run: () => send({ type: "run" }),
  cancel: () => send({ type: "cancel" }),
  add: addCard,
  remove: removeSelected,
  disconnect: removeSelected,
  split: () => propose("split"),
  expand: () => propose("expand"),
  close: () => select(null),
  help: () => confirmed("keys"),
  fit,
  "zoom-in": () => zoom(1.25),
  "zoom-out": () => zoom(0.8),
};
for (const [id, action] of Object.entries(BUTTONS)) {
  html(id).addEventListener("click", () => void action());
}
for (const filter of [search, owner, state]) {
  filter.addEventListener("input", () => look());
}
search.addEventListener("keydown", (event) => event.key === "Enter" && send({ type: "next" }));
html("run").hidden = !inPanel;
canvas.focus({ focusVisible: false });
connect(show);
