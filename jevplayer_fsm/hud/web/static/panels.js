// The dashboard's panels, which the live page and the run viewer share.

import { drawDecision } from "./decision.js";
import { byId, element, fill, meter, setList, setTexts } from "./dom.js";
import { spriteAddress } from "./maps.js";
import * as say from "./words.js";

const icons = new Map();

export function drawPanels(status) {
  const facts = [status.name, ...say.about(status)].filter((fact) => fact && fact !== "jevplayer");
  setList(byId("about"), facts, (fact) => element("li", "", fact));
  setTexts({ clock: status.world ? `${say.matchClock(status)} · step ${status.steps}` : "" });
  drawAims(status);
  drawBody(status);
  drawDecision(status);
  drawMilestones(status);
  drawSpend(status);
  drawNews(status);
}

/** The badge, the charts' lights, and whatever a viewer must be told before anything else. */
export function drawStanding(display, status) {
  const { phase, tone, badge, notice } = display;
  Object.assign(document.body.dataset, { mode: tone, notice: notice ? phase : "" });
  document.title = [status?.name, badge, "JevPlayer"].filter(Boolean).join(" · ");
  byId("notice").hidden = !notice;
  byId("next").hidden = !notice?.advice && !notice?.command;
  byId("look-back").hidden = !notice?.command;
  setTexts({
    mode: badge,
    "notice-title": notice?.title ?? "",
    "notice-text": notice?.text ?? "",
    "notice-since": say.since(display),
    "next-advice": notice?.advice ?? "",
    "run-folder": notice?.run_folder ?? "",
    "view-command": notice?.command ?? "",
  });
  const { state = "", mode } = phase === "exited" || phase === "lost" ? {} : status;
  setTexts({ state });
  light(byId("chart-modes"), mode);
  light(byId("chart-lifecycle"), state);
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

function drawAims({ whereabouts: place, display: { goal, plan } }) {
  byId("aims").hidden = !goal;
  byId("whereabouts").hidden = !place;
  byId("planned").hidden = !plan.length;
  setTexts({ goal });
  if (place) setTexts({ position: place.position.join(", "), dimension: say.dimension(place) });
  setList(byId("plan"), plan, (step) => element("li", "", step));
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

function drawSpend({ input_tokens: tokens, display: { cost } }) {
  const total = cost.total === cost.spent ? "" : `${cost.total} in all games`;
  setTexts({
    spend: cost.spent,
    cap: `of ${cost.cap}`,
    "spend-note": [cost.level === "reached" && "Cap reached", total].filter(Boolean).join(" · "),
    usage: say.count(tokens, "token"),
  });
  byId("spending").dataset.level = cost.level;
  fill(byId("spend-bar"), cost.share);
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
