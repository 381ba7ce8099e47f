// Boxes that show a field and change it. What the user is typing is never overwritten by a frame.
import { edit } from "./channel.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

export class Editing {
  /** @type {string[]} the field's values when the boxes were last filled */
  #was = [];
  /** @type {string[]} */
  #latest = [];
  #isDirty = false;

  /**
   * @param {HTMLElement} root the box, or what holds the boxes
   * @param {() => string | null} key
   * @param {string} field
   * @param {(values: string[]) => void} write puts values in the boxes
   */
  constructor(root, key, field, write = (values) => void Object.assign(root, { value: values.join("\n") })) {
    this.write = write;
    /** @type {string | null} */
    let editedKey = null;
    root.addEventListener("input", () => {
      editedKey = this.#isDirty ? editedKey : key();
      this.#isDirty = true;
    });
    const commit = async () => {
      if (!this.#isDirty) {
        return;
      }
      const boxes = /** @type {Control[]} */ (root.matches("div") ? [...root.children] : [root]);
      const [values, was] = [boxes.map((box) => box.value).filter((value) => value.trim()), this.#was];
      this.#isDirty = false;
      this.#was = values;
      const isDone = await edit({ type: "set", key: editedKey, field, values, was });
      if (!isDone && editedKey === key()) {
        // What was typed stays, to be mended or sent again over what the user has now been told of.
        boxes.forEach((box, n) => (box.value = values[n] ?? ""));
        this.#was = this.#latest;
        this.#isDirty = !boxes.some((box) => box.matches("select"));
        root.ariaInvalid = String(this.#isDirty);
      }
    };
    root.addEventListener("change", () => void commit());
    root.addEventListener("keydown", (event) => {
      if (event.key === "Escape") {
        this.show(this.#latest, true);
      } else if (event.key === "Enter" && !event.shiftKey && !event.isComposing && !root.querySelector("select")) {
        event.preventDefault();
        void commit();
      }
    });
    this.root = root;
  }

  /**
   * @param {string[]} values
   * @param {boolean} discards whether what is being typed goes
   */
  show(values, discards = false) {
    this.#latest = values;
    if (discards || !this.#isDirty) {
      this.#was = values;
      this.#isDirty = false;
      this.root.ariaInvalid = null;
      this.write(values);
    }
  }
}

/** @param {string} text */
export const asValues = (text) => (text ? [text] : []);
