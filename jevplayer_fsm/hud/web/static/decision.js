// The decision card: what was chosen and why, the whole menu, and what went with it.

import { byId, element, meter, setList, setTexts } from "./dom.js";
import * as say from "./words.js";

export function drawDecision(status) {
  const { choice, latency, trouble } = status.display;
  const gated = status.gated_share ? `, ${say.percent(status.gated_share)} gated` : "";
  setTexts({
    action: choice.action,
    decider: choice.decider,
    reason: choice.reason,
    confidence: say.percent(choice.confidence),
    fault: trouble ? (status.provider_fault ?? trouble) : "",
    latency,
    decisions: `${say.sum(status.decisions)}${gated}`,
    watchdog: status.watchdog ?? "–",
  });
  for (const id of ["action", "watchdog"]) byId(id).title = byId(id).textContent; // if cut short
  byId("sureness").hidden = choice.confidence === null;
  byId("latency").classList.toggle("warn", Boolean(trouble));
  byId("watchdog").classList.toggle("warn", say.isAlarmed(status));
  drawMenu(choice, status.told);
}

function drawMenu({ options, figure, is_current: isCurrent }, told) {
  const facts = Object.entries(told).flatMap(([name, value]) => [say.words(name), spell(value)]);
  const size = say.count(options.length, "option");
  byId("menu").hidden = !options.length;
  byId("menu").classList.toggle("past", !isCurrent);
  setTexts({
    "menu-title": isCurrent ? size : `Last decision: ${size}`,
    "menu-figure": figure,
    "told-title": figure === "rating" ? "What a model would be told" : "What the model was told",
  });
  setList(byId("options"), options, optionRow);
  markOverflow();
  setList(byId("told"), facts, (text, index) => element(index % 2 ? "dd" : "dt", "", text));
}

/** Some systems draw no scroll bar. */
function markOverflow() {
  const list = byId("options");
  const hasMore = list.scrollHeight > list.clientHeight + 1;
  setTexts({ "menu-more": hasMore ? " · scroll for all" : "" });
}

new ResizeObserver(markOverflow).observe(byId("options"));

function optionRow({ name, need, gain, cost, share, figure, is_taken: isTaken, is_wanted }) {
  const tag = element("i", "", need);
  tag.dataset.need = need;
  const wanted = is_wanted ? element("i", "wanted", "model's pick") : "";
  return element(
    "li",
    "",
    meter(isTaken ? "option taken" : "option", name, share, figure),
    element("p", "terms", wanted, tag, `${gain} · ${cost}`),
  );
}

function spell(value) {
  if (Array.isArray(value)) return value.map(spell).join("; ") || "none";
  return typeof value === "string" ? value : JSON.stringify(value);
}
