import { get } from "./api.js";
import { byId, html, notice, show } from "./dom.js";
import { queryView } from "./query.js";
import { reviewView } from "./review/view.js";
import { currentRoute, keepingPlace } from "./routes.js";
import { translateView } from "./translate.js";
import { whyView } from "./why.js";

function describe(bridge) {
  const sources = bridge.sources.map((source) => source.name).join(", ") || "any tags";
  const method = [bridge.mapping, bridge.learner].filter(Boolean).join(" + ");
  document.title = `${sources} → ${bridge.target.name} · genrebridge`;
  show(
    byId("bridge-summary"),
    html("span", { class: "clipped" }, html("b", {}, sources), " → ", html("b", {}, bridge.target.name)),
    html("span", { class: "badge" }, method),
    bridge.read_only && html("span", { class: "badge warning", title: bridge.read_only }, "read-only"),
  );
}

function start(bridge) {
  // Each view sets itself up, and gives the function that opens it.
  const views = new Map(
    Object.entries({
      translate: translateView(bridge),
      why: whyView(bridge),
      review: reviewView(bridge),
      query: queryView(),
    }),
  );
  function route() {
    const { view, parameters } = currentRoute();
    const chosen = views.has(view) ? view : "translate";
    for (const name of views.keys()) byId(`${name}-view`).hidden = name !== chosen;
    for (const tab of document.querySelectorAll("header nav a")) {
      tab.ariaCurrent = tab.hash.startsWith(`#${chosen}`) ? "page" : null;
    }
    return views.get(chosen)(parameters);
  }
  describe(bridge);
  const change = keepingPlace(document.querySelector("main"));
  addEventListener("hashchange", () => change(route));
  change(route);
}

get("bridge").then(start, (error) => show(document.querySelector("main"), notice(error.message, "error")));
