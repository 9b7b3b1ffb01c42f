// The path chooses the view. The query holds its state, and changes without the view being built again.

const CHOICES = ["c", "in", "as_of", "model", "web", "deep"]; // Back closes a source, and undoes none of these
const changes = new EventTarget();
let show;
let shown = { pathname: null, leaving: new AbortController() };

/** A tag that escapes what is put in: path`/library/${name}`. */
export const path = (texts, ...values) => String.raw({ raw: texts }, ...values.map(encodeURIComponent));

export const query = () => new URLSearchParams(location.search);

/** An empty value takes its name out, and a list repeats it. */
export function withQuery(base, values, start = new URLSearchParams()) {
  for (const [name, value] of Object.entries(values)) {
    start.delete(name);
    for (const each of [value].flat()) if (each) start.append(name, each);
  }
  return start.size ? `${base}?${start}` : base;
}

export const here = (values) => withQuery(location.pathname, values, query());

export function go(address, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  arrived();
}

export const amend = (values) => go(here(values), { replace: true });

/** For a view that has made the thing which it now shows. */
export function rename(pathname) {
  history.replaceState(null, "", pathname + location.search);
  shown.pathname = location.pathname;
}

export function rebuild() {
  shown.pathname = null;
  arrived();
}

/** Calls `listener` with these values of the query: now, and whenever one changes while the view lasts. */
export function follow(place, names, listener) {
  let before;
  const check = () => {
    const now = JSON.stringify(names.map((name) => query().getAll(name)));
    if (now === before) return;
    before = now;
    listener(...names.map((name) => query().get(name) ?? ""));
  };
  changes.addEventListener("query", check, { signal: place.signal });
  check();
}

export function onAddress(listener) {
  show = listener;
  addEventListener("popstate", () => {
    const kept = Object.fromEntries(CHOICES.map((name) => [name, shown.query.getAll(name)]));
    if (shown.pathname === location.pathname) amend(kept);
    else arrived();
  });
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']");
    if (!link || event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    go(link.getAttribute("href"));
  });
  arrived();
}

function arrived() {
  shown.query = query();
  if (shown.pathname === location.pathname) return changes.dispatchEvent(new Event("query"));
  shown.leaving.abort();
  shown = { pathname: location.pathname, query: query(), leaving: new AbortController() };
  const [view, ...parts] = location.pathname.slice(1).split("/").map(decoded);
  return show({ view, parts, signal: shown.leaving.signal });
}

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
