// How far the review has come, and whether all of it is saved.

import { byId, counted, html, show } from "../dom.js";
import { isOpen } from "./sheet.js";

const percent = (share) => `${Math.floor(share * 100 + 1e-9)}%`;

export function showProgress(sheet, listed) {
  const { settled, sure, unit } = sheet.progress;
  const parts = Object.entries({ settled, sure }).map(([name, share]) => {
    const part = html("span", { class: name, title: `${percent(share)} ${name}` });
    part.style.width = `${share * 100}%`;
    return part;
  });
  show(
    byId("review-progress"),
    html("span", { class: "bar" }, parts),
    html("span", {}, html("b", {}, percent(settled + sure)), ` of ${unit} settled or sure`),
  );
  const decided = sheet.rows.filter((row) => !isOpen(row)).length;
  const shown = listed < sheet.rows.length ? `${listed.toLocaleString("en")} of ` : "";
  byId("review-count").textContent =
    `${shown}${counted(sheet.rows.length, "row")}, ${decided.toLocaleString("en")} decided`;
}

/** `otherwise` is what to say when nothing waits: how the last change ended. */
export function showSaving({ waiting, problem, outage, canUndo }, notes, otherwise) {
  const [text, kind] = [
    [problem && `Not saved: ${counted(waiting.length, "change")}. ${problem.message}`, "error"],
    [waiting.length && "Saving…", ""],
    [outage?.message, "error"],
    [notes.size && `Not saved yet: ${counted(notes.size, "note")}`, "warning"],
    otherwise,
  ].find(([said]) => said);
  const status = byId("review-saved");
  if (status.textContent !== text) Object.assign(status, { textContent: text, title: text, className: kind });
  byId("review-retry").hidden = !problem;
  byId("review-undo").disabled = !canUndo;
}
