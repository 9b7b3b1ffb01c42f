// Light or dark: the system's choice until a person makes their own.
import { iconButton } from "./controls.js";

export function themeButton() {
  const { style } = document.documentElement;
  style.colorScheme = localStorage.theme ?? "";
  return iconButton("theme", "Switch between light and dark", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (style.colorScheme || system) === "dark" ? "light" : "dark";
    localStorage.theme = next === system ? "" : next;
    style.colorScheme = localStorage.theme;
  });
}
