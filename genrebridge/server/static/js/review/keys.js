// Review's keyboard.

import { RELATIONS } from "./sheet.js";

const ACTIONS = {
  a: "accept",
  r: "reject",
  c: "clear",
  0: "no-match",
  n: "add",
  u: "undo",
  w: "why",
  "/": "search",
  ...Object.fromEntries(Object.keys(RELATIONS).map((name, index) => [index + 1, name])),
};

/** A menu keeps the keys only if it was reached with Tab. After the mouse has used one, they work the table. */
export function listenToKeys(view, table, { act, move }) {
  let tabbedTo = null;

  function leavesField({ key, target }) {
    return key === "Escape" || key === "Enter" || (key === "ArrowDown" && target.type === "search");
  }

  function onKey(event) {
    const { key, target } = event;
    if (view.hidden || event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
    if (target.matches("input") || (target.matches("select") && target === tabbedTo)) {
      if (leavesField(event)) table.scroller.focus();
      return;
    }
    const isCommand = event.ctrlKey || event.metaKey;
    const action = isCommand ? key === "z" && "undo" : ACTIONS[key.toLowerCase()];
    const page = table.rowsInSight;
    const steps = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: page, PageUp: -page };
    const step = !isCommand && { ...steps, End: Infinity, Home: -Infinity }[key];
    if (!step && !action) return;
    event.preventDefault();
    table.scroller.focus({ preventScroll: true });
    if (step) move(step);
    else if (!event.repeat) act(action);
  }

  addEventListener("keydown", onKey);
  addEventListener("keyup", ({ key, target }) => key === "Tab" && (tabbedTo = target));
  addEventListener("pointerdown", () => (tabbedTo = null));
}
