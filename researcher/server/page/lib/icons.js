// Line drawings on a grid of 20. Each stands beside words, or in a button that has a label.
import { svg } from "./dom.js";

const PATHS = {
  ask: "M3 4h14v10H9l-4 3v-3H3z",
  library: "M3 4h4v13H3zM7 4h4v13H7zM12 5.5l3-1 3 11.5-3 1z",
  review: "M3 4h14v12H3zM3 8h14M3 12h14M8 4v12",
  search: "M9 3.5a5.5 5.5 0 100 11 5.5 5.5 0 000-11zM13 13l4 4",
  connections:
    "M5 3a2 2 0 100 4 2 2 0 000-4zM15 6a2 2 0 100 4 2 2 0 000-4zM8 13a2 2 0 100 4 2 2 0 000-4zM7 5.6l6 1.8M13.5 9.5l-4 4",
  notes: "M5 3h10v14l-5-3.5L5 17z",
  status: "M2 10h4l2-6 4 12 2-6h4",
  theme: "M10 3a7 7 0 100 14 7 7 0 000-14zM10 3v14M10 7h6M10 10h7M10 13h6",
  add: "M10 4v12M4 10h12",
  less: "M4 10h12",
  close: "M5 5l10 10M15 5L5 15",
  before: "M12 4l-6 6 6 6",
  after: "M8 4l6 6-6 6",
  check: "M4 10.5l4 4 8-9",
  folder: "M2.5 5h5l2 2h8v9h-15z",
  file: "M5 2.5h6l4 4v11H5zM11 2.5v4h4",
  upload: "M10 13V3M6 7l4-4 4 4M3 13v4h14v-4",
  download: "M10 3v10M6 9l4 4 4-4M3 13v4h14v-4",
  bin: "M4 6h12M8 6V3h4v3M5.5 6l1 11h7l1-11",
  warning: "M10 3l8 14H2zM10 8v4M10 14.4v.1",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 20 20", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
