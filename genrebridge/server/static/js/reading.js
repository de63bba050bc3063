// How the reader took a tag, in words.

const all = (terms, part) => [...new Set(terms.flatMap((term) => term[part] ?? []))].join(", ");
const inEnglish = (term) => [...term.places, ...term.modifiers.toReversed(), term.head].filter(Boolean).join(" ");

/** Only what a person would not expect. */
export function readingNotes(terms) {
  const changed = terms.filter((term) => term.changes.length);
  const [ignored, unknown] = [all(terms, "qualifiers"), all(terms, "unknown")];
  const notes = changed.map((term) => `${term.changes[0]}: ${inEnglish(term)}`);
  return [...new Set(notes), ignored && `ignored: ${ignored}`, unknown && `unknown: ${unknown}`].filter(Boolean);
}

export const readingFacts = (terms) => ({
  Genre: all(terms, "head"),
  Manner: all(terms, "modifiers"),
  Place: all(terms, "places"),
  Ignored: all(terms, "qualifiers"),
  Unknown: all(terms, "unknown"),
  Changes: all(terms, "changes"),
});
