// The order box: what the owner types, what the bot replies, and how the order ends.

import { textBox } from "./box.js";
import { byId, setTexts } from "./dom.js";
import { ask } from "./feed.js";

const PATIENCE_MS = 65000; // a model may have to read it

export const orderBox = textBox("order", (text) => ask("order", { text }, PATIENCE_MS));

let lastResult;

export function drawOrder({ order, seed, display }, isOpen) {
  byId("orders").hidden = seed == null;
  orderBox.setOpen(isOpen);
  byId("order-in-hand").hidden = !order || !isOpen;
  setTexts({
    "order-fate": display.order,
    "order-cancel": order?.outcome === "in_hand" ? "Cancel" : "Play on",
  });
  const result = order && order.outcome !== "in_hand" ? order.reply : undefined;
  if (result && result !== lastResult) orderBox.say(result, order.outcome === "failed");
  if (!result && lastResult === byId("order-reply").textContent) orderBox.say("", false);
  lastResult = result;
}

byId("order-cancel").onclick = () => orderBox.submit("play");
