// The pane that shows and edits the selected card.
/** @import { Details, Field, Link } from "./protocol.js" */
import { select } from "./actions.js";
import { edit } from "./channel.js";
import { fill, html, make, offer, problemLine, the } from "./dom.js";
import { asValues, Editing } from "./editing.js";

const more = the("more", HTMLSelectElement);
const connect = the("connect", HTMLSelectElement);

/** @type {Details | null} */
let current = null;
/** @type {Map<string, {row: HTMLElement, editing: Editing}>} */
let rows = new Map();
const title = new Editing(html("card-title"), () => current?.key ?? null, "title");

/**
 * @param {Field} field
 * @returns {HTMLElement}
 */
function boxFor({ name, choices, long }) {
  if (choices.length) {
    const all = name === "status" ? choices : ["", ...choices];
    return make("select", { ariaLabel: name }, ...all.map((choice) => new Option(choice, choice)));
  }
  return long ? make("textarea", { ariaLabel: name, rows: 1 }) : make("input", { ariaLabel: name, autocomplete: "off" });
}

/**
 * @param {string} key
 * @param {Field} field
 */
function rowFor(key, field) {
  const boxes = make("div", { className: "boxes" });
  const editing = new Editing(boxes, () => key, field.name, (values) => {
    const texts = field.repeats ? [...values, ""] : [values.join("\n")];
    [...boxes.children].slice(texts.length).forEach((box) => box.remove());
    texts.forEach((text, n) => {
      const box = boxes.children[n] ?? boxes.appendChild(boxFor(field));
      const value = text || (field.name === "status" ? field.choices[0] : "");
      Object.assign(box, { value, placeholder: n ? "Add another" : "" });
    });
  });
  const className = field.long ? "field long" : "field";
  return { editing, row: make("div", { className, title: field.meaning, hidden: true }, make("span", {}, field.name), boxes) };
}

/**
 * @param {string} id
 * @param {Link[]} links
 * @param {(other: string) => {need: string, key: string}} ends
 */
function showLinks(id, links, ends) {
  /** @param {Link} link */
  function line({ key, title, isWritten }) {
    const cut = () => void edit({ type: "disconnect", ...ends(key) });
    return make(
      "div",
      {},
      make("button", { className: "plain", onclick: () => select(key) }, title),
      make("button", { className: "plain", ariaLabel: `Disconnect ${title}`, onclick: cut, hidden: !isWritten }, "✕"),
    );
  }
  fill(html(id), [current?.key, links], () => links.map(line));
}

/** @param {Details | null} details */
export function showDetails(details) {
  const isAnother = details?.key !== current?.key;
  if (isAnother && html("details").contains(document.activeElement)) {
    the("canvas", SVGSVGElement).focus(); // which also sends what was being typed
  }
  current = details;
  html("details").hidden = !details;
  if (!details) {
    return;
  }
  const { key, fields, problems } = details;
  html("summary").textContent = details.summary;
  title.show(asValues(details.title), isAnother);
  fill(html("problems"), problems, () => problems.map(problemLine));
  fill(html("fields"), [key, fields.map((field) => field.name)], () => {
    const shortFirst = fields.toSorted((a, b) => Number(a.long) - Number(b.long));
    rows = new Map(shortFirst.map((field) => [field.name, rowFor(key, field)]));
    return [...rows.values()].map(({ row }) => row);
  });
  for (const field of fields) {
    const shown = rows.get(field.name);
    shown?.editing.show(field.values);
    if (shown && field.shown) {
      shown.row.hidden = false;
    }
  }
  offer(more, "Add a field…", fields.filter((field) => !field.shown).map(({ name }) => [name, name]));
  offer(connect, "Add a dependency…", details.candidates.map((link) => [link.key, link.title]));
  showLinks("needs", details.needs, (need) => ({ need, key }));
  showLinks("dependants", details.dependants, (other) => ({ need: key, key: other }));
  html("dependants-heading").hidden = !details.dependants.length;
  html("split").hidden = html("expand").hidden = !details.isOpenTask;
}

/**
 * A closed menu changes at each arrow key, and browsing it must not act. Enter or the pointer does.
 * @param {HTMLSelectElement} menu
 * @param {(value: string) => void} act
 */
function onChoice(menu, act) {
  let isBrowsing = false;
  function choose() {
    const value = menu.value;
    menu.value = "";
    return value && act(value);
  }
  menu.addEventListener("keydown", (event) => {
    isBrowsing = true;
    setTimeout(() => (isBrowsing = false));
    if (event.key === "Enter" && menu.value) {
      event.preventDefault();
      choose();
    }
  });
  menu.addEventListener("keypress", () => (isBrowsing = true));
  menu.addEventListener("keyup", () => (isBrowsing = false));
  menu.addEventListener("change", () => isBrowsing || choose());
}

onChoice(connect, (need) => void edit({ type: "connect", need, key: current?.key }));
onChoice(more, (name) => {
  const row = rows.get(name)?.row;
  if (row) {
    row.hidden = false;
    /** @type {HTMLElement | null} */ (row.querySelector(".boxes > *"))?.focus();
  }
});
