// The order box: what the owner types, what the bot replies, and how the order ends.

import { byId, setTexts } from "./dom.js";
import { ask } from "./feed.js";
import { words } from "./words.js";

const PATIENCE_MS = 65000; // a model may have to read it

let lastReply;

function say(text, isFault) {
  setTexts({ "order-reply": text });
  byId("order-reply").classList.toggle("fault", isFault);
}

export function drawOrder({ order, seed }) {
  byId("orders").hidden = seed == null;
  setTexts({ "order-fate": order ? `${order.text}: ${words(order.outcome)}` : "" });
  const isResult = order && order.outcome !== "in_hand" && order.reply !== lastReply;
  if (isResult) say(order.reply, order.outcome === "failed");
  lastReply = order?.reply;
}

byId("order").onsubmit = async (event) => {
  event.preventDefault();
  const box = byId("order-text");
  const text = box.value;
  say("", false);
  const { reply, fault } = await ask("order", { text }, PATIENCE_MS);
  if (!fault && box.value === text) box.value = "";
  say(fault ?? reply, Boolean(fault));
};
