// The queries that someone typed, kept in the browser. Editing a named query starts a new one.

const MOST = 12;

export class Drafts {
  current = sessionStorage.getItem("query") ?? this.texts[0] ?? null; // the text in the box

  /** The latest first. They are read each time, since other tabs add to them. */
  get texts() {
    return JSON.parse(localStorage.getItem("queries")) ?? [];
  }

  open(text) {
    this.current = text;
    sessionStorage.setItem("query", text);
  }

  /** An edited text takes the place of the one before. */
  write(text, isEdit) {
    const others = this.texts.filter((other) => other !== text && !(isEdit && other === this.current));
    localStorage.setItem("queries", JSON.stringify([text, ...others].filter((each) => each.trim()).slice(0, MOST)));
    this.open(text);
  }
}
