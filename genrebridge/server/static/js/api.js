// Requests to the server. A failure is thrown as an Error with the server's own message.

import { byId } from "./dom.js";

/** Parameters without the empty ones. A list repeats its name. */
export function encoded(parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) =>
    [value].flat().map((each) => [name, each]),
  );
  return new URLSearchParams(pairs.filter(([, value]) => value));
}

export async function request(path, options) {
  const response = await fetch(path, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer. Is it still running?");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(error.charAt(0).toUpperCase() + error.slice(1)), { status: response.status });
}

export const get = async (path, parameters = {}, signal = null) =>
  (await request(`api/${path}?${encoded(parameters)}`, { signal })).json();

/** Gives a signal for each new request, and aborts the one before, so that a late reply cannot replace a newer one. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

export async function post(path, content, { signal, headers } = {}) {
  const options = { method: "POST", headers: { "content-type": "application/json", ...headers }, signal };
  return (await request(`api/${path}`, { ...options, body: JSON.stringify(content) })).json();
}

export async function saveDecisions(decisions) {
  const token = sessionStorage.getItem("token");
  try {
    return await post("decisions", { decisions }, { headers: token && { authorization: `Bearer ${token}` } });
  } catch (error) {
    if (error.status !== 401) throw error;
    sessionStorage.removeItem("token");
    if (await askForToken(Boolean(token))) return saveDecisions(decisions);
    throw Object.assign(error, { message: "Decisions need the server's token." });
  }
}

async function askForToken(wasWrong) {
  const [dialog, input] = [byId("token-dialog"), byId("token-input")];
  dialog.returnValue = input.value = "";
  byId("token-error").hidden = !wasWrong;
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (dialog.returnValue) sessionStorage.setItem("token", input.value);
  return Boolean(dialog.returnValue);
}
