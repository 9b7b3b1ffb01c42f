// An entity in the middle, with its neighbours around it; or a path, from top to bottom.
import { svg } from "../../lib/dom.js";

const [WIDTH, ROW, NODE_WIDTH, NODE_HEIGHT, LETTERS, MOST_NODES] = [960, 52, 220, 32, 28, 16];
const clipped = (text, most) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

/** `addressOf(name)` is where a node leads. */
export function drawing(around, addressOf) {
  const { nodes, edges, height } = (around.leads_to ? chain : star)(around);
  const node = ({ name, x, y, isCentre }) =>
    svg(
      isCentre ? "a.node.centre" : "a.node",
      { href: addressOf(name) },
      svg("title", name),
      svg("rect", {
        x: x - NODE_WIDTH / 2,
        y: y - NODE_HEIGHT / 2,
        width: NODE_WIDTH,
        height: NODE_HEIGHT,
        rx: 16,
      }),
      svg("text", { x, y }, clipped(name, name === name.toUpperCase() ? LETTERS - 6 : LETTERS)),
    );
  const lines = edges.map(({ d }) => svg("path.edge", { d }));
  const labels = edges.map(({ words, x, y, anchor }) =>
    svg("text.relation", { x, y, "text-anchor": anchor }, clipped(words, 20)),
  );
  const frame = { viewBox: `0 0 ${WIDTH} ${height}`, role: "group", "aria-label": `Links of ${around.name}` };
  return svg("svg.graph", frame, lines, labels, nodes.map(node));
}

function star({ name, aliases, links }) {
  const own = new Set([name, ...aliases]);
  const neighbours = Map.groupBy(links, (link) => (own.has(link.subject) ? link.object : link.subject));
  const names = [...neighbours.keys()].filter((each) => each !== name).slice(0, MOST_NODES);
  const height = ROW * Math.max(2, Math.ceil(names.length / 2)) + ROW / 2;
  const centre = { name, x: WIDTH / 2, y: height / 2, isCentre: true };
  const nodes = names.map((each, n) => {
    const side = n % 2 ? -1 : 1;
    const onSide = Math.ceil((names.length - (n % 2)) / 2);
    const y = centre.y + ROW * (Math.floor(n / 2) - (onSide - 1) / 2);
    return { name: each, x: centre.x + side * (WIDTH / 2 - NODE_WIDTH / 2 - 4), y, side };
  });
  const edges = nodes.map(({ name: each, x, y, side }) => {
    const end = x - (side * NODE_WIDTH) / 2;
    const bend = centre.x + side * 100;
    return {
      d: `M${centre.x} ${centre.y}C${bend} ${centre.y} ${centre.x + side * 40} ${y} ${bend + side * 30} ${y}H${end}`,
      words: neighbours.get(each)[0].relation,
      x: end - side * 8,
      y: y - 7,
      anchor: side > 0 ? "end" : "start",
    };
  });
  return { nodes: [...nodes, centre], edges, height };
}

function chain({ name, aliases, links }) {
  const names = [name];
  for (const { subject, object } of links) {
    const isForward = names.length === 1 ? [name, ...aliases].includes(subject) : subject === names.at(-1);
    names.push(isForward ? object : subject);
  }
  const [x, step] = [WIDTH / 2, 1.5 * ROW];
  const nodes = names.map((each, n) => ({
    name: each,
    x,
    y: ROW / 2 + n * step,
    isCentre: n % links.length === 0,
  }));
  const edges = links.map((link, n) => ({
    d: `M${x} ${nodes[n].y}v${step}`,
    words: link.relation,
    x: x + 10,
    y: nodes[n].y + step / 2 + 4,
    anchor: "start",
  }));
  return { nodes, edges, height: ROW + links.length * step };
}
