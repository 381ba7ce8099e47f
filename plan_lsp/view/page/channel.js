// The line to the server: VS Code's messages in a panel, a WebSocket in a browser.
/** @import { Frame, Incoming, Notice, Outgoing } from "./protocol.js" */
import { html } from "./dom.js";

const NOTICE_MS = 8000;
const editor = typeof acquireVsCodeApi === "undefined" ? undefined : acquireVsCodeApi();
export const inPanel = editor !== undefined;

/** @type {(message: Outgoing) => void} */
let post = (message) => editor?.postMessage(message);
/** @type {Map<number, (reply: Notice) => void>} */
const waiting = new Map();
/** @type {Promise<unknown>} */
let lastEdit = Promise.resolve();
let version = 0;
let count = 0;
let noticeTimer = 0;

/**
 * @param {string} text
 * @param {{refused?: boolean, stays?: boolean}} how
 */
export function tell(text, { refused = false, stays = false } = {}) {
  clearTimeout(noticeTimer);
  html("notice-text").textContent = text;
  html("notice").hidden = !text;
  html("notice").classList.toggle("refused", refused);
  if (text && !stays) {
    noticeTimer = setTimeout(tell, NOTICE_MS, "");
  }
}

/**
 * @param {Outgoing} message
 * @returns {Promise<Notice>}
 */
function ask(message) {
  const number = ++count;
  post({ ...message, number });
  return new Promise((resolve) => waiting.set(number, resolve));
}

/** @param {Outgoing} message */
export function send(message) {
  post(message);
}

/**
 * Changes go one at a time, each made on the version that the last one left. True if it was done.
 * @param {Outgoing} gesture
 */
export function edit(gesture) {
  const done = lastEdit.then(async () => {
    const reply = await ask({ ...gesture, version });
    tell(reply.text, reply);
    return !reply.refused;
  });
  lastEdit = done;
  return done;
}

/** @param {(frame: Frame) => void} show */
export function connect(show) {
  /** @param {unknown} data */
  function receive(data) {
    const message = /** @type {Incoming} */ (data);
    if (message.type === "frame") {
      version = message.version;
      show(message);
    } else if (message.number) {
      version = message.refused ? version : (message.version ?? version);
      waiting.get(message.number)?.(message);
      waiting.delete(message.number);
    } else if (message.text) {
      tell(message.text, message);
    }
  }

  if (editor) {
    addEventListener("message", (event) => event.origin === origin && receive(event.data));
    send({ type: "hello" });
    return;
  }
  const socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
  socket.onopen = () => {
    post = (message) => socket.send(JSON.stringify(message));
    send({ type: "hello" });
  };
  socket.onmessage = (event) => receive(JSON.parse(String(event.data)));
  socket.onclose = () => {
    tell("This plan is no longer being served, so nothing here is saved. Open it again.", { refused: true, stays: true });
    document.body.inert = true;
  };
}
