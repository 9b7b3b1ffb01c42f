// Values as people read them.
import { h } from "./dom.js";

export const SURE = 0.8;
export const isUnsure = (confidence) => confidence !== null && confidence < SURE;
export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.floor(100 * share)}%`;
export const seconds = (value) => (value < 1 ? `${Math.round(1000 * value)} ms` : `${value.toFixed(1)} s`);
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const lastPart = (path) => path.split(/[\\/]/).at(-1);

export const day = (iso) =>
  new Date(`${iso.slice(0, 10)}T12:00`).toLocaleDateString(undefined, { dateStyle: "medium" });

export const moment = (iso) =>
  new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** One of the server's messages, which put commands between backticks. */
export const message = (text) =>
  capitalised(text)
    .split("`")
    .map((part, n) => (n % 2 ? h("code", part) : part));
