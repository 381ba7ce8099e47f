// In a large picture the browser is spared what is far out of view, so its work does not grow with the plan.
/** @import { Box } from "./protocol.js" */
import { boxOf } from "./dom.js";

const MOST_UNCULLED = 600;

/** @type {Map<Element, Box>} */
let parts = new Map();
/** @type {Box | undefined} all that lies in this is shown */
let shown;

/** @type {(a: Box, b: Box) => boolean} */
const meets = (a, b) => a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
/** @type {(a: Box, b: Box) => boolean} */
const holds = (a, b) => a.x <= b.x && a.y <= b.y && b.x + b.width <= a.x + a.width && b.y + b.height <= a.y + a.height;

/**
 * New parts start hidden, or the browser would lay them all out before the next `cull`.
 * @param {Element[]} all the cards and edges
 */
export function track(all) {
  const known = parts;
  parts = new Map();
  shown = undefined;
  for (const part of all) {
    if (all.length > MOST_UNCULLED) {
      parts.set(part, known.get(part) ?? boxOf(part));
    }
    if (parts.has(part) !== known.has(part)) {
      part.classList.toggle("away", parts.has(part));
    }
  }
}

/** @param {Box} view */
export function cull(view) {
  if (shown && holds(shown, view) && shown.width < 4 * view.width) {
    return;
  }
  shown = { x: view.x - view.width / 2, y: view.y - view.height / 2, width: 2 * view.width, height: 2 * view.height };
  for (const [part, box] of parts) {
    part.classList.toggle("away", !meets(shown, box));
  }
}
