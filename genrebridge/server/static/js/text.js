// Comparing what someone types with labels.

export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (text) => folded(text).match(/[\p{L}\p{N}]+/gu) ?? [];
export const squeezed = (text) => wordsOf(text).join("");

/** Gives the test of whether some labels or texts hold a folded word. `kpop` finds `k-pop`, but not `folk pop`. */
export function searchable(labels, texts = []) {
  let [plain, joined] = [null, null];
  const endings = (words) => words.map((_, start) => ` ${words.slice(start).join("")}`).join("");
  return (word, letters = squeezed(word)) => {
    plain ??= folded([...labels, ...texts].join("\n"));
    joined ??= labels.map((label) => endings(wordsOf(label))).join("");
    return plain.includes(word) || (letters !== "" && joined.includes(` ${letters}`));
  };
}
