// The dialog for a pair that the bridge did not propose.

import { latestOnly } from "../api.js";
import { complete } from "../completion.js";
import { byId, html, notice, show } from "../dom.js";
import { effectLines, preview } from "./effects.js";
import { RELATIONS } from "./sheet.js";

/** Gives the function that opens it, for a source tag or for none. `save` takes the decision. */
export function addDialog(save) {
  const [dialog, form, source, target, relation, note, effects, submit] = [
    ...["dialog", "form", "source", "target", "relation", "note", "effects", "submit"],
  ].map((name) => byId(`add-${name}`));
  const nextSignal = latestOnly();
  let known = null;
  let warnedOf = null; // the text that the person has been told is no listed tag

  const decision = () => ({
    source: known?.system && known.tag === source.value ? known.iri : source.value,
    target: target.value,
    relation: relation.value,
    verdict: "accept",
    comment: note.value,
  });

  function choose(tag) {
    known = tag;
    source.value = tag?.tag ?? "";
  }

  function newTagNotice(name, alike) {
    function onclick({ currentTarget }) {
      source.value = currentTarget.textContent;
      look();
    }
    const offers = alike.map((other) => [" ", html("button", { type: "button", class: "chip", onclick }, other)]);
    return notice([`No source lists “${name}”.`, offers.length && [" Did you mean", offers]], "warning");
  }

  /** Show what the pair would do, and give that. */
  async function look({ quietly = true } = {}) {
    const signal = nextSignal();
    show(effects);
    if (!form.checkValidity()) return null;
    try {
      const found = await preview([decision()], signal);
      if (!found) return null;
      const added = Object.entries(found.new_tags).filter(([name]) => !(known?.is_head && known.tag === name));
      warnedOf = added.length ? source.value : null;
      submit.textContent = added.length ? "Add as a new tag" : "Add";
      show(
        effects,
        added.map((entry) => newTagNotice(...entry)),
        effectLines("This", found),
      );
      return found;
    } catch (error) {
      if (!quietly) show(effects, notice(error.message, "error"));
      return null;
    }
  }

  relation.append(
    ...Object.entries(RELATIONS).map(([value, { meaning }]) =>
      html("option", { value }, `${value}: ${meaning}`),
    ),
  );
  complete(source, "source", (tag) => (choose(tag), look()));
  complete(target, "target", (tag) => ((target.value = tag.tag), look()));
  for (const field of [source, target, relation]) field.addEventListener("input", () => look());
  byId("add-cancel").addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", nextSignal);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const wasWarned = warnedOf === source.value;
    const found = await look({ quietly: false });
    if (!found || (warnedOf && !wasWarned)) return;
    dialog.close();
    save(found.pairs.map((pair) => ({ ...decision(), ...pair })));
  });

  return (tag, comment = "") => {
    form.reset();
    choose(tag);
    [note.value, submit.textContent, warnedOf] = [comment, "Add", null];
    show(effects);
    dialog.showModal();
    (tag ? target : source).focus();
  };
}
