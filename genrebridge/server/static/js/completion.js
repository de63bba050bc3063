// A list of matching tags under a text field. Nothing is chosen unless the person picks it.

import { get, latestOnly } from "./api.js";
import { clipped, html, show } from "./dom.js";
import { squeezed } from "./text.js";

/** `onPick` gets the tag. By default its name goes into the field. */
export function complete(input, side, onPick = (tag) => (input.value = tag.tag)) {
  const list = html("ul", { class: "completions", id: `${input.id}-list`, role: "listbox", hidden: true });
  const nextSignal = latestOnly();
  let [tags, active] = [[], -1];
  let early = null; // while a reply is awaited: the keys pressed with no list to work on

  function option(tag, index) {
    const where = [
      tag.parents.length && `under ${tag.parents[0]}`,
      side === "source" && (tag.system || "pivot"),
    ];
    const onmousedown = (event) => {
      event.preventDefault();
      pick(tag);
    };
    return html(
      "li",
      { id: `${list.id}-${index}`, role: "option", "aria-selected": String(index === active), onmousedown },
      clipped(tag.tag),
      html("small", { class: "clipped" }, where.filter(Boolean).join(" · ")),
    );
  }

  function draw(found, chosen = -1) {
    [tags, active] = [found, chosen];
    show(list, tags.map(option));
    list.hidden = !tags.length;
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
  }

  function close() {
    nextSignal();
    early = null;
    draw([]);
  }

  function pick(tag) {
    close();
    onPick(tag);
  }

  /** The tag that was chosen meanwhile stays chosen. */
  function receive(found) {
    const [chosen, { steps, isEntered }] = [tags[active], early];
    early = null;
    const isChosen = (tag) => tag.iri === chosen?.iri;
    const listed = !chosen || found.some(isChosen) ? found : [chosen, ...found];
    draw(listed, chosen ? listed.findIndex(isChosen) : Math.min(steps, listed.length) - 1);
    if (isEntered && active >= 0) pick(tags[active]);
  }

  input.addEventListener("input", () => {
    if (!input.value.trim()) return close();
    const [signal, typed] = [nextSignal(), squeezed(input.value)];
    draw(tags.filter((tag) => squeezed(tag.tag).includes(typed)));
    early = { steps: 0, isEntered: false };
    get("tags", { text: input.value, side, top: 8 }, signal)
      .catch(() => ({ tags: [] }))
      .then((found) => signal.aborted || receive(found.tags));
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && tags.length) draw(tags, ((active + 1 + step + tags.length + 1) % (tags.length + 1)) - 1);
    else if (step && early) early.steps = Math.max(early.steps + step, 0);
    else if (event.key === "Enter" && active >= 0) pick(tags[active]);
    else if (event.key === "Enter" && early?.steps) early.isEntered = true;
    else if (event.key === "Escape" && tags.length) close();
    else return event.key === "Enter" ? close() : undefined;
    event.preventDefault();
  });
  input.addEventListener("blur", close);
  Object.assign(input, { role: "combobox", autocomplete: "off", autocapitalize: "off", spellcheck: false });
  input.setAttribute("aria-controls", list.id);
  input.after(list);
  draw([]);
}
