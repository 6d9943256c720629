// How figures and events are put into words. The state of the player comes worded, in its display.

const NONE = "–";

export const words = (name) => String(name ?? "").replaceAll("_", " ");
export const percent = (share) => (share == null ? NONE : `${Math.round(share * 100)}%`);
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
export const compact = (n) => n.toLocaleString("en", { notation: "compact" });
export const sum = (counts) => Object.values(counts).reduce((a, b) => a + b, 0);

/** With up to six decimals where fewer would hide it. */
export function dollars(usd, least = 4) {
  const most = least > 2 && usd >= 10 ** -least ? least : 6;
  return `$${usd.toLocaleString("en", { minimumFractionDigits: least, maximumFractionDigits: most })}`;
}

export function clock(seconds) {
  const two = (n) => String(Math.floor(n)).padStart(2, "0");
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

export const matchClock = (status) =>
  clock(status.all_milestones.length ? status.game_seconds : status.elapsed_seconds);

/** Between matches, the status has no figures but those in the last one's summary. */
export function withLastRun(status) {
  const last = status.state === "idle" && status.last_run;
  if (!last) return status;
  return { ...status, ...last, deaths: sum(last.deaths_by_cause ?? {}), mode: status.mode };
}

export function since({ phase, notice }) {
  if (!notice?.since) return "";
  const when = new Date(notice.since * 1000);
  const isToday = when.toDateString() === new Date().toDateString();
  const time = isToday ? when.toLocaleTimeString() : when.toLocaleString();
  return `${phase === "exited" ? "Exited at" : "Last heard at"} ${time}`;
}

export const dimension = (place) => `${words(place.dimension)} · ${place.time_of_day}`;

export const reached = ({ milestones, all_milestones: all }) =>
  all.length ? `${all.filter((name) => milestones.includes(name)).length} of ${all.length}` : "";

export function about({ world, role, seed, provider }) {
  const hasSeed = seed != null && world !== "minecraft"; // there, the server makes the world
  return [world, world === "bomb" && role, hasSeed && `seed ${seed}`, provider].filter(Boolean);
}

export const isAlarmed = ({ watchdog }) => !["ok", "waiting", null].includes(watchdog);

const ordered = (d) => ["message", `Order from ${d.by}: ${d.order}`];

const EVENTS = {
  configured: () => ["", "Match started"],
  action_chosen: (d) =>
    d.text ? ["plain", `Said: “${d.text}”`] : ["plain", `Chose ${words(d.action) || "an action"}`],
  skill_succeeded: (d) => ["", `Done: ${words(d.action)}`],
  skill_failed: (d) =>
    d.is_dropped ? ["", `Left off: ${words(d.action)}`] : ["gated", `Failed: ${words(d.action)}, ${d.reason}`],
  milestone_reached: (d) => ["milestone", `Milestone: ${words(d.milestone)}`],
  low_confidence: (d) => ["gated", `Unsure of ${words(d.pick)}, at ${percent(d.confidence)}`],
  answer_invalid: (d) => ["gated", `Unusable answer: ${d.reason}`],
  fallback_chose: () => ["gated", "The fallback decides"],
  danger: (d) => ["reflex", `Reflex: ${words(d.reflex)}`],
  stuck: (d) => ["reflex", `Stuck: ${words(d.action)}`],
  death: (d) => ["death", `Died: ${words(d.cause)} (a guess)`],
  game_over: () => ["", "Game over"],
  stop: () => ["", "Stopping"],
  kill: (d) => ["death", `Killed by ${d.by}`],
  resume: (d) => ["milestone", `Resumed by ${d.by}`],
  message: (d) => ["message", `Heard: “${d.text}”`],
  task_ordered: ordered,
  rule_ordered: ordered,
  stop_ordered: ordered,
  play_ordered: ordered,
  task_done: (d) => ["milestone", d.reply],
  task_failed: (d) => ["gated", d.reply],
  text_given: (d) => ["message", `From ${d.by}: “${d.text}”`],
  text_matched: (d) => ["message", `Taken as: ${d.order}`],
  text_unmatched: (d) => ["gated", `Not taken as an order. ${d.reason}`],
  send_feedback: (d) => ["message", `Feedback: “${d.text}”`],
  spend_cap_reached: () => ["gated", "The model is not called again"],
  SpendCapExceededEvent: (d) => ["gated", `Spend cap of ${dollars(d.cap_usd, 2)} reached`],
};

/** Which way a line of the event log carried words, and the words. Or null. */
export function speech({ type, details: { text, taken } }) {
  const side = { message: "heard", action_chosen: "said" }[type];
  return text && taken && side ? [side, text] : null;
}

/** A line of the event log, as its tone and its text. */
export function event({ type, details }) {
  const name = words(type).replace(/^./, (first) => first.toUpperCase());
  if (details.taken === false) return ["", `${name} (refused)`];
  if (Object.hasOwn(EVENTS, type)) return EVENTS[type](details);
  const reason = details.reason ?? details.cause;
  return [/failed|refused|crashed/.test(type) ? "gated" : "", reason ? `${name}: ${reason}` : name];
}
