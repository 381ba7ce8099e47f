// Pan and zoom.
/** @import { Box } from "./protocol.js" */
import { cull } from "./culling.js";
import { the } from "./dom.js";

const SMALLEST = 0.02;
const LARGEST = 3;
const LEGIBLE = 0.75;
const FAR = 0.45;
const FOOTER = 48;

export const canvas = the("canvas", SVGSVGElement);
const world = the("world", SVGGElement);
const owners = the("owners", SVGGElement);
let [x, y, scale] = [0, 0, 1];

/**
 * @param {number} dx in pixels
 * @param {number} dy
 */
export function pan(dx, dy) {
  x += dx;
  y += dy;
  cull({ x: -x / scale, y: -y / scale, width: innerWidth / scale, height: innerHeight / scale });
  world.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  owners.setAttribute("transform", `translate(${Math.max(0, -x / scale)})`); // the timeline's names stay in view
  canvas.classList.toggle("far", scale < FAR);
}

/**
 * Keeps the view on something that has moved so far in the picture.
 * @param {number} dx
 * @param {number} dy
 */
export const follow = (dx, dy) => pan(-dx * scale, -dy * scale);

/** @param {{clientX: number, clientY: number}} pointer */
export function pointAt({ clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  return { x: (clientX - left - x) / scale, y: (clientY - top - y) / scale };
}

export function middle() {
  return { x: (canvas.clientWidth / 2 - x) / scale, y: (canvas.clientHeight / 2 - y) / scale };
}

/**
 * @param {number} factor
 * @param {{x: number, y: number}} fixed the point of the picture that stays where it is
 */
export function zoom(factor, fixed = middle()) {
  const old = scale;
  scale = Math.min(LARGEST, Math.max(SMALLEST, scale * factor));
  pan(fixed.x * (old - scale), fixed.y * (old - scale));
}

/**
 * @param {Box} bounds
 * @param {Box} [start] given this, it stays legible, and shows this part if it cannot show all
 */
export function fit(bounds, start) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight - FOOTER];
  const whole = Math.min(1.15, width / bounds.width, height / bounds.height);
  scale = Math.max(start && whole < FAR ? LEGIBLE : SMALLEST, whole);
  /** @type {(room: number, from: number, length: number, at?: number) => number} */
  const offset = (room, from, length, at = from) =>
    length * scale <= room + 1
      ? (room - length * scale) / 2 - from * scale
      : Math.max(room - (from + length) * scale, Math.min(-from * scale, room / 3 - at * scale));
  x = offset(width, bounds.x, bounds.width, start?.x);
  y = offset(height, bounds.y, bounds.height, start?.y);
  pan(0, 0);
}

/**
 * Pans no further than it must.
 * @param {Box} box
 */
export function bringIntoView(box, margin = 24) {
  /** @type {(from: number, length: number, room: number) => number} */
  const shift = (from, length, room) => Math.max(margin - from, Math.min(0, room - margin - from - length));
  pan(
    shift(x + box.x * scale, box.width * scale, canvas.clientWidth),
    shift(y + box.y * scale, box.height * scale, canvas.clientHeight - FOOTER),
  );
}

/**
 * It may shrink a little for that.
 * @param {Box} box
 */
export function showIfItFits(box) {
  const factor = Math.min(1, canvas.clientWidth / box.width / scale, (canvas.clientHeight - FOOTER) / box.height / scale);
  if (factor === 1 || (factor > 0.7 && factor * scale >= LEGIBLE)) {
    zoom(factor);
    bringIntoView(box, 0);
  }
}

export function beLegible() {
  zoom(Math.max(1, LEGIBLE / scale));
}

canvas.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) {
      zoom(Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 120), pointAt(event)); // a pinch comes this way too
    } else {
      pan(-event.deltaX, -event.deltaY);
    }
  },
  { passive: false },
);
