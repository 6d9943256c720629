// The advice box, and what comes of each piece of advice.

import { textBox } from "./box.js";
import { byId, element, setList } from "./dom.js";
import { send } from "./feed.js";
import { clock, words } from "./words.js";

let terms; // the server's: the longest advice that a survival bot keeps, and how to take it back

export const adviceBox = textBox("advice", async (text) => {
  const { length } = [...text.trim()];
  if (terms && length > terms.limit) {
    return { fault: `That has ${length} characters, and the limit is ${terms.limit}.` };
  }
  const fault = await send("advice", { text });
  // In a survival match, its fate appears below.
  return fault ? { fault } : { reply: terms ? "" : "It waits for the next turn." };
});

export function drawAdvice({ advice_fates: fates, menu, seed }, hud, isOpen) {
  terms = seed == null ? null : hud.advice;
  adviceBox.setOpen(isOpen);
  byId("advice-cancel").hidden = !isOpen || !fates.length;
  setList(byId("advice-fates"), isOpen ? fates : [], fateRow);
  const names = menu.map(({ name }) => words(name)).sort();
  setList(byId("suggestions"), names, (name) => element("option", "", name));
}

function fateRow({ text, fate, note, seconds_left: left }) {
  const quoted = Object.assign(element("b", "", text), { title: text });
  const time = element("time", "", `${clock(left)} left`);
  const row = element("li", "fate", quoted, time, element("span", "", note));
  row.dataset.fate = fate;
  return row;
}

byId("advice-cancel").onclick = () => adviceBox.submit(terms.cancel);
