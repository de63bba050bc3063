// Building elements. Strings always become text nodes, so no label is ever parsed as HTML.

export const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  show(element, children);
  return element;
}

export const html = (name, attributes = {}, ...children) =>
  fill(document.createElement(name), attributes, children);

export const svg = (name, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

/** Replace an element's content. Lists are flattened, and whatever is falsy is left out. */
export function show(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

export const clipped = (text) => html("span", { class: "clipped" }, text);

export const notice = (text, kind = "") => html("p", { class: `notice ${kind}` }, text);

export const emptyState = (title, ...details) =>
  html("div", { class: "empty" }, html("h2", {}, title), details);

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** A bar for a number from 0 to 1, and the number. */
export function scoreBar(score, kind = "") {
  const filled = html("span");
  filled.style.width = `${Math.min(Math.max(score, 0), 1) * 100}%`;
  return html("span", { class: `score ${kind}` }, html("span", { class: "bar" }, filled), score.toFixed(2));
}

/** A list of named facts, without those that are empty. */
export function factList(facts) {
  const given = Object.entries(facts).filter(([, value]) => value);
  return html(
    "dl",
    {},
    given.map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]),
  );
}

/** Add options to a menu, and hide it if it then offers no real choice. */
export function offer(select, values, fewest = 1) {
  select.append(...values.map((value) => html("option", { value }, value)));
  (select.closest("label") ?? select).hidden = values.length < fewest;
}

export function toast(message, kind = "error") {
  const element = byId("toast");
  Object.assign(element, { textContent: message, className: kind, hidden: false });
  element.onclick = () => (element.hidden = true);
  clearTimeout(element.timer);
  element.timer = setTimeout(element.onclick, 10_000);
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** `draw`, put off while a button is held in `area`: an element that is replaced meanwhile loses its click. */
export function betweenClicks(draw, area = window) {
  let [isHeld, isDue] = [false, false];
  function release() {
    isHeld = false;
    if (isDue) setTimeout(draw);
    isDue = false;
  }
  area.addEventListener("mousedown", ({ button, target }) => (isHeld = !button && !target.closest("select")), true);
  for (const name of ["mouseup", "dragend", "keydown"]) addEventListener(name, release, true);
  return () => (isHeld ? (isDue = true) : draw());
}
