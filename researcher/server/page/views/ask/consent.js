// A query waits here, and leaves only as the person sends it. It never takes the focus, or what they
// were typing for the next question could be sent.
import { path } from "../../lib/address.js";
import { post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { acting, button, field } from "../../parts/controls.js";

export function consentCard({ id, query, why }) {
  const input = h("input", { value: query, required: true });
  const reply = async (text) => {
    await post(path`/api/v1/consents/${id}`, { query: text });
    card.remove();
  };
  const card = h(
    "form.card.consent.stack",
    { "aria-label": "Consent", onsubmit: acting(() => reply(input.value)) },
    h("p", { role: "alert" }, h("strong", "Search the web? "), why),
    field("This would be sent, and nothing else", input, "You can edit it first."),
    h(
      "div.row",
      h("button.primary", { type: "submit" }, "Send"),
      button("Don't send", () => reply(null)),
    ),
  );
  return card;
}
