// Status: /status, and /status/PART.
import { h } from "../../lib/dom.js";
import { heading, tabs } from "../../parts/controls.js";
import { health, specialists } from "./health.js";
import { sent, terms } from "./privacy.js";
import { usage } from "./usage.js";

const PARTS = [
  ["/status", "Health", health],
  ["/status/specialists", "Specialists", specialists],
  ["/status/usage", "Usage", usage],
  ["/status/terms", "Private terms", terms],
  ["/status/sent", "What left", sent],
];

export default function status(place) {
  const current = Math.max(
    0,
    PARTS.findIndex(([address]) => address === `/status/${place.parts[0]}`),
  );
  return h(
    "div.view.page.stack",
    heading("Status"),
    tabs("Parts of the status", PARTS, current),
    PARTS[current][2](place),
  );
}
