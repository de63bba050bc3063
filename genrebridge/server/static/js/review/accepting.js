// The dialog that accepts every listed proposal from some confidence up, as one change.

import { latestOnly } from "../api.js";
import { byId, counted, show } from "../dom.js";
import { effectLines, preview } from "./effects.js";

const MOST_PREVIEWED = 10_000;

/** Gives the function that opens it. `decisionsFrom(confidence)` gives the decisions, and `save` takes them. */
export function acceptDialog(decisionsFrom, save) {
  const [dialog, form, least, effects, submit] = ["dialog", "form", "least", "effects", "submit"].map((name) =>
    byId(`accept-${name}`),
  );
  const nextSignal = latestOnly();
  let decisions = [];

  async function count() {
    const signal = nextSignal();
    decisions = form.checkValidity() ? decisionsFrom(least.valueAsNumber) : [];
    submit.textContent = `Accept ${counted(decisions.length, "row")}`;
    submit.disabled = !decisions.length;
    show(effects);
    if (!decisions.length || decisions.length > MOST_PREVIEWED) return;
    const found = await preview(decisions, signal).catch(() => null);
    if (found) show(effects, effectLines("This", found));
  }

  least.addEventListener("input", count);
  byId("accept-cancel").addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", nextSignal);
  form.addEventListener("submit", () => save(decisions));

  return (sure) => {
    least.value ||= sure;
    dialog.showModal();
    count();
  };
}
