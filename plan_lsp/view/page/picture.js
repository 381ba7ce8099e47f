// Keeps the canvas in step with the frames. All of its markup is the server's, which escapes a plan's text.
/** @import { Box, Frame } from "./protocol.js" */
import * as camera from "./camera.js";
import { track } from "./culling.js";
import { boxOf, the } from "./dom.js";

const MOST_ANIMATED = 200;
const GLIDE = { duration: 220, easing: "ease-out" };
const back = the("back", SVGGElement);
const edges = the("edges", SVGGElement);
const cards = the("cards", SVGGElement);
const owners = the("owners", SVGGElement);
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {Frame | undefined} */
export let frame;
let wasSteered = false;
let seeksSelected = false; // until a newly selected card has its final place

/** From now on the view stays where the user has put it. */
function steer() {
  wasSteered = true;
}

export const allCards = () => [...cards.children];
export const allEdges = () => [...edges.children];

/**
 * On the timeline a card is drawn once for each owner, with a suffix to its key.
 * @param {Element} card
 */
export const keyOf = (card) => card.id.replace(/\..*/, "");

export const selectedCard = () => (frame?.details ? document.getElementById(frame.details.key) : null);

/**
 * @param {Element[]} among
 * @param {(box: Box) => number} distance Infinity rules a card out
 */
export function nearest(among, distance) {
  let [best, least] = [/** @type {Element | undefined} */ (undefined), Infinity];
  for (const card of among) {
    const far = distance(boxOf(card));
    [best, least] = far < least ? [card, far] : [best, least];
  }
  return best;
}

export function centralCard() {
  const { x, y } = camera.middle();
  return nearest(allCards(), (box) => Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y));
}

/** Shows all of the picture or, if that could not be read, where the work stands. */
export function frameUp() {
  const start = selectedCard() ?? cards.querySelector(".doing, .ready") ?? cards.firstElementChild;
  if (frame && start) {
    camera.fit(frame.bounds, boxOf(start));
  }
  wasSteered = false;
}

/** @param {Frame} next */
export function show(next) {
  const last = frame;
  const isNewView = !last || last.tab !== next.tab || last.direction !== next.direction || last.isPart !== next.isPart;
  const wasEmpty = !cards.firstChild;
  frame = next;
  const anchor = (selectedCard()?.matches(".unplaced") ? null : selectedCard()) ?? centralCard();
  const moves = patch(next);
  track([...allCards(), ...allEdges()]);
  light(next);
  const selected = selectedCard();
  if (isNewView || wasEmpty) {
    frameUp();
  } else {
    glide(moves, anchor?.id);
  }
  camera.canvas.ariaBusy = String(!next.isSettled);
  seeksSelected ||= next.details?.key !== last?.details?.key;
  if (selected && seeksSelected) {
    if (next.matches) {
      camera.beLegible();
    }
    if (!last?.details) {
      camera.showIfItFits(next.bounds); // the pane that has just opened may cover some of it
    }
    camera.bringIntoView(boxOf(selected));
  }
  seeksSelected &&= !next.isSettled;
  camera.pan(0, 0); // shows the new parts that are in view
}

/** @typedef {{card: Element, from: Box, to: Box}} Move */

/** @param {Frame} next */
function patch({ isFresh, isSettled, removed, changed }) {
  for (const layer of isFresh ? [back, edges, cards, owners] : []) {
    layer.replaceChildren();
  }
  for (const id of removed) {
    document.getElementById(id)?.remove();
  }
  const parsed = document.createElementNS("http://www.w3.org/2000/svg", "g");
  parsed.innerHTML = Object.values(changed).join("");
  /** @type {Move[]} */
  const moves = [];
  for (const part of [...parsed.children]) {
    const old = document.getElementById(part.id);
    const layer = part.matches(".card") ? cards : part.matches(".edge") ? edges : part.matches(".owner") ? owners : back;
    if (!old) {
      layer.insertBefore(part, part.matches(".lane") ? layer.firstChild : null);
      part.classList.toggle("unplaced", !isSettled);
      continue;
    }
    if (layer === cards && old.getAttribute("transform") !== part.getAttribute("transform")) {
      moves.push({ card: part, from: boxOf(old), to: boxOf(part) });
    }
    old.replaceWith(part);
  }
  return moves;
}

/**
 * After a new layout, the card that the user is looking at stays where it is on the screen, and the rest slide.
 * @param {Move[]} moves
 * @param {string | undefined} anchor the key of that card
 */
function glide(moves, anchor) {
  const moved = moves.length > 1 && frame?.tab === "graph" ? moves.find(({ card }) => card.id === anchor) : undefined;
  const [dx, dy] = moved ? [moved.to.x - moved.from.x, moved.to.y - moved.from.y] : [0, 0];
  camera.follow(dx, dy);
  if (calm.matches || !moves.length || moves.length > MOST_ANIMATED) {
    return;
  }
  for (const { card, from, to } of moves) {
    const path = [`translate(${from.x + dx}px, ${from.y + dy}px)`, `translate(${to.x}px, ${to.y}px)`];
    card.animate({ transform: path }, GLIDE);
  }
  edges.animate({ opacity: [0.1, 1] }, { ...GLIDE, easing: "ease-in" });
}

/** @param {Frame} next */
function light({ details, matches }) {
  const [up, down, found] = [new Set(details?.upstream), new Set(details?.downstream), new Set(matches)];
  /** @param {string} key */
  const stands = (key) => key === details?.key || (matches ? found.has(key) : !details || up.has(key) || down.has(key));
  for (const card of cards.children) {
    const isSelected = keyOf(card) === details?.key;
    card.classList.toggle("selected", isSelected);
    card.classList.toggle("dim", !stands(keyOf(card)));
    if (card.ariaSelected !== String(isSelected)) {
      card.ariaSelected = String(isSelected);
    }
  }
  for (const edge of edges.children) {
    const ends = edge.id.split("-");
    const isLit = ends.every((key) => up.has(key)) || ends.every((key) => down.has(key));
    edge.classList.toggle("lit", isLit);
    edge.classList.toggle("dim", matches ? !ends.every(stands) : details !== null && !isLit);
  }
  camera.canvas.setAttribute("aria-activedescendant", details?.key ?? "");
}

// A panel is often still finding its size when the first frame comes.
addEventListener("resize", () => (wasSteered ? camera.pan(0, 0) : frameUp()));
for (const type of ["wheel", "pointerdown", "keydown"]) {
  camera.canvas.addEventListener(type, steer, { passive: true });
}
