// The address holds the view and what it shows, so that Back and bookmarks work.

import { encoded } from "./api.js";
import { byId } from "./dom.js";

export function linkTo(view, parameters = {}) {
  const query = String(encoded(parameters));
  return query ? `#${view}?${query}` : `#${view}`;
}

export function currentRoute() {
  const [, view, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  return { view, parameters: new URLSearchParams(query) };
}

/** Note a view's state in the address, and in its tab, without a step in the history. */
export function remember(view, parameters) {
  const link = linkTo(view, parameters);
  document.querySelector(`header nav a[href^="#${view}"]`).setAttribute("href", link);
  if (!byId(`${view}-view`).hidden) history.replaceState(history.state, "", link);
}

/** Gives the function that changes the view: a new step of the history starts at the top, and an old one where it was left. */
export function keepingPlace(scroller) {
  const places = new Map();
  let step = null;
  return async (open) => {
    places.set(step, scroller.scrollTop);
    if (!history.state) history.replaceState(Math.random(), "");
    const entered = (step = history.state);
    const opening = open();
    scroller.scrollTop = 0;
    await opening;
    if (step === entered) scroller.scrollTop = places.get(step) ?? scroller.scrollTop;
  };
}
