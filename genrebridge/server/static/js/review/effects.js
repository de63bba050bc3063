// What decisions would do, asked of the server before they are made.

import { post } from "../api.js";
import { counted, html, notice } from "../dom.js";

const PAUSE = 150; // milliseconds, so that passing over a row asks nothing
const NAMED = 3;

/** Gives null if the question was dropped meanwhile. */
export async function preview(decisions, signal) {
  await new Promise((resolve) => setTimeout(resolve, PAUSE));
  try {
    return signal.aborted ? null : await post("decisions/preview", { decisions }, { signal });
  } catch (error) {
    if (signal.aborted) return null;
    throw error;
  }
}

export function movedText({ count, items, names }) {
  if (!count) return "no other tag";
  const examples = `${names.slice(0, NAMED).join(", ")}${count > NAMED ? "…" : ""}`;
  return `${counted(count, "other tag")}${items ? ` on ${counted(items, "item")}` : ""} (${examples})`;
}

/** `subject` starts the sentence. */
export function effectLines(subject, { moved, confirmed, clashes }) {
  const confirms = confirmed.count ? `, and confirms ${movedText(confirmed)}` : "";
  return [
    html("p", { class: "hint" }, `${subject} moves ${movedText(moved)}${confirms}.`),
    clashes.slice(0, NAMED).map((clash) => notice(`Exports would leave out ${clash}.`, "warning")),
  ];
}
