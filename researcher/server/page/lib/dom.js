// Elements are built here alone. A string only ever becomes a text node, so no text can turn into markup.

/** `h("a.quiet", { href }, "text", [more])`. The attributes may be left out. */
export const h = (spec, ...rest) => built((tag) => document.createElement(tag), spec, rest);

export const svg = (spec, ...rest) =>
  built((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), spec, rest);

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

/** Ranges count code points, as the server does, and not UTF-16 units. */
export function marked(text, ranges, offset = 0) {
  const letters = [...text];
  const nodes = [];
  let at = 0;
  for (const range of ranges.toSorted((a, b) => a.start - b.start)) {
    const start = Math.max(at, range.start - offset);
    const end = Math.min(letters.length, range.end - offset);
    if (start >= end) continue;
    nodes.push(letters.slice(at, start).join(""), h("mark", letters.slice(start, end).join("")));
    at = end;
  }
  return [...nodes, letters.slice(at).join("")];
}

const present = (children) => children.flat(9).filter((child) => child || child === 0);

function built(create, spec, rest) {
  const [tag, ...classes] = spec.split(".");
  const element = create(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, rest);
}
