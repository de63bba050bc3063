// Notes that are typed and not yet saved. They outlast a reload, and go with their row's next decision.

import { keyOf } from "./sheet.js";

export class Notes extends Map {
  constructor() {
    super();
    for (const [key, text] of JSON.parse(sessionStorage.getItem("notes")) ?? []) this.set(key, text);
  }

  /** With no text, the row has none. */
  keep(row, text = null) {
    if (text === null) this.delete(keyOf(row));
    else this.set(keyOf(row), text);
    sessionStorage.setItem("notes", JSON.stringify([...this]));
  }

  /** Take back the notes of decisions that were not saved. */
  restore(decisions) {
    for (const decision of decisions) if (decision.comment) this.keep(decision, decision.comment);
  }

  /** A note whose row is gone moves to another row of its source tag. */
  follow(sheet) {
    for (const [key, text] of [...this]) {
      const [source, target] = key.split(" ");
      const rows = sheet.rowsOf(source);
      if (rows.some((row) => keyOf(row) === key)) continue;
      this.keep({ source, target });
      if (rows.length) this.keep(rows[0], [this.get(keyOf(rows[0])), text].filter(Boolean).join(" "));
    }
  }
}
