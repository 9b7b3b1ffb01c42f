// Every request to the server. A failure is an Error whose message a person can act on.
import { withQuery } from "./address.js";
import { h } from "./dom.js";

const GONE = "The server does not answer. Start `research serve` again, and open the link that it prints.";

export const get = async (route, values = {}) => (await request("GET", withQuery(route, values))).json();
export const post = async (route, body = {}) => (await request("POST", route, body)).json();
export const put = async (route, body) => (await request("PUT", route, body)).json();
export const remove = (route, values = {}) => request("DELETE", withQuery(route, values));

/** Calls `hear(name, data)` with each event. Aborting cancels the server's work too. */
export async function stream(route, body, hear, signal) {
  const response = await request("POST", route, body, { signal, accept: "text/event-stream" });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { done, value } = await reader.read().catch(unreachable);
    if (done) return;
    const events = (rest + value).split("\n\n");
    rest = events.pop();
    for (const event of events) {
      const [, name, data] = event.match(/^event: (\w+)\ndata: (.*)$/s);
      if (name === "error") throw new Error(JSON.parse(data).error);
      hear(name, JSON.parse(data));
    }
  }
}

export async function download(method, route, body) {
  const response = await request(method, route, body);
  const name = decodeURIComponent(response.headers.get("content-disposition").split("''")[1]);
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function request(method, route, body, { signal, accept = "application/json" } = {}) {
  const response = await fetch(route, {
    method,
    signal,
    headers: { accept },
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(unreachable);
  if (response.ok) return response;
  const said = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  throw new Error(said.error);
}

function unreachable(error) {
  throw error.name === "AbortError" ? error : new Error(GONE);
}
