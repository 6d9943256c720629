// The dashboard's panels, which the live page and the run viewer share.

import { byId, element, fill, setList, setTexts } from "./dom.js";
import { spriteAddress } from "./maps.js";
import * as say from "./words.js";

const OPTIONS_SHOWN = 5;

const icons = new Map();

export function drawPanels(status) {
  document.body.dataset.mode = status.mode;
  document.title = `${status.name} · ${status.mode} · JevPlayer`;
  const facts = [status.name, ...say.about(status)].filter((fact) => fact !== "jevplayer");
  setList(byId("about"), facts, (fact) => element("li", "", fact));
  setTexts({
    mode: status.mode,
    clock: `${say.matchClock(status)} · step ${status.steps}`,
  });
  drawBody(status);
  drawDecision(status);
  drawMilestones(status);
  drawSpend(status);
  drawNews(status);
  light(byId("chart-modes"), status.mode);
  light(byId("chart-lifecycle"), status.state);
}

export function drawNotice(notice) {
  const [kind, title, text] = notice ?? ["", "", ""];
  document.body.dataset.notice = kind;
  byId("notice").hidden = !notice;
  setTexts({ "notice-title": title, "notice-text": text });
}

/** The drawings are the server's own SVG, in which every name is escaped. */
export function drawCharts(charts) {
  const parse = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  for (const [name, svg] of Object.entries(charts)) setList(byId(`chart-${name}`), [svg], parse);
}

function light(chart, state) {
  for (const group of chart.querySelectorAll("[data-state]")) {
    group.classList.toggle("lit", group.dataset.state === state);
  }
}

function meter(className, label, share, figure) {
  const bar = fill(element("div", "bar"), share);
  return element("div", className, element("span", "", label), bar, element("b", "", figure));
}

function drawBody({ world, gauges, inventory }) {
  setList(byId("gauges"), Object.entries(gauges), ([name, [value, most]]) => {
    const gauge = meter("gauge", say.words(name), value / most, Math.round(value));
    gauge.dataset.gauge = name;
    return gauge;
  });
  const carried = Object.entries(inventory).filter(([, number]) => number);
  setList(byId("inventory"), carried, ([name, number]) => {
    const label = world === "crafter" ? icon(name) : say.words(name);
    return element("li", "", label, element("b", "", number));
  });
}

/** Kept, since a new image would flicker as it loads. */
function icon(item) {
  const picture = { src: spriteAddress(item), alt: say.words(item), title: say.words(item) };
  if (!icons.has(item)) icons.set(item, Object.assign(new Image(), picture));
  return icons.get(item);
}

function drawDecision(status) {
  const made = say.sum(status.decisions);
  const gated = status.gated_share ? `, ${say.percent(status.gated_share)} gated` : "";
  setTexts({
    action: say.action(status),
    decider: say.decider(status),
    confidence: say.percent(say.confidence(status)),
    fault: status.provider_fault ?? "",
    latency: say.latency(status),
    decisions: `${made}${gated}`,
    watchdog: status.watchdog ?? "–",
  });
  for (const id of ["action", "watchdog"]) byId(id).title = byId(id).textContent; // if cut short
  byId("sureness").hidden = say.confidence(status) === null;
  byId("watchdog").classList.toggle("warn", say.isAlarmed(status));

  // The gate may take an unlikely option, which then has the last place.
  const chances =
    status.decided_by === "only_option" ? { [status.action]: 1 } : status.probabilities;
  const ranked = Object.entries(chances).sort((a, b) => b[1] - a[1]);
  const taken = ranked.findIndex(([name]) => name === status.action);
  if (taken >= OPTIONS_SHOWN) ranked[OPTIONS_SHOWN - 1] = ranked[taken];
  const rows = ranked.slice(0, OPTIONS_SHOWN).map(([name, p]) => [name, p, name === status.action]);
  byId("options").hidden = !status.all_milestones.length; // a chat model has no menu
  setList(byId("options"), rows, ([name, p, isTaken]) =>
    meter(isTaken ? "option taken" : "option", say.words(name), p, say.percent(p)),
  );
}

function drawMilestones(status) {
  const standing = (name) =>
    status.milestones.includes(name) ? "met" : name === status.milestone ? "next" : "";
  const rows = status.all_milestones.map((name) => [name, standing(name)]);
  byId("progress").hidden = !rows.length;
  setList(byId("milestones"), rows, ([name, kind]) => element("li", kind, say.words(name)));
  const deaths = status.deaths ? `${say.count(status.deaths, "death")} · ` : "";
  fill(byId("progress-bar"), rows.filter(([, kind]) => kind === "met").length / rows.length);
  setTexts({ reached: deaths + say.reached(status) });
}

function drawSpend({ spend_usd: spent, spend_cap_usd: cap, input_tokens: tokens }) {
  setTexts({
    spend: say.dollars(spent),
    cap: `of ${say.dollars(cap, cap && cap < 0.01 ? 4 : 2)}`,
    usage: say.count(tokens, "token"),
  });
  fill(byId("spend-bar"), spent / cap).classList.toggle("warn", spent > 0.8 * cap);
}

function drawNews({ news, role, game_seconds: seconds, steps, all_milestones: milestones }) {
  const time = (entry) =>
    milestones.length ? entry.tick * (seconds / steps || 0) + 1e-6 : entry.elapsedSeconds;
  // An event that moves both machines has two lines.
  const once = news.filter(
    ({ details }, i) => !details.number || details.number !== news[i - 1]?.details.number,
  );
  const rows = [];
  for (const entry of once) {
    const [tone, text] = say.event(entry);
    const times = rows[0]?.text === text ? rows.shift().times + 1 : 1;
    rows.unshift({ when: say.clock(time(entry)), tone, text, times });
  }
  setList(byId("news"), rows, ({ when, tone, text, times }) => {
    const repeats = element("small", "", times > 1 ? `×${times}` : "");
    return element("li", tone, element("time", "", when), element("span", "", text), repeats);
  });
  if (role) drawDialogue(role === "expert" ? once : null);
}

/** An Expert sees nothing of the game, so its screen holds what it hears and says. */
function drawDialogue(news) {
  const lines = (news ?? []).map(say.speech).filter(Boolean).reverse();
  byId("dialogue").hidden = !news;
  setList(byId("dialogue"), lines, ([side, text]) => element("li", side, text));
}
