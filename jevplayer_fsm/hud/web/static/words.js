// How figures, modes and events are put into words.

const NONE = "–";

export const words = (name) => String(name ?? "").replaceAll("_", " ");
export const percent = (share) => (share == null ? NONE : `${Math.round(share * 100)}%`);
export const dollars = (usd, digits = 4) => `$${usd.toFixed(digits)}`;
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
export const compact = (n) => n.toLocaleString("en", { notation: "compact" });
export const sum = (counts) => Object.values(counts).reduce((a, b) => a + b, 0);

export function clock(seconds) {
  const two = (n) => String(Math.floor(n)).padStart(2, "0");
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

export const matchClock = (status) =>
  clock(status.all_milestones.length ? status.game_seconds : status.elapsed_seconds);

export function latency({ latency_p50_ms: p50, latency_p95_ms: p95 }) {
  const ms = (value) => value.toFixed(value < 10 ? 1 : 0);
  if (p50 == null) return NONE;
  if (p95 >= 1000) return `${(p50 / 1000).toFixed(2)} / ${(p95 / 1000).toFixed(2)} s`;
  return p95 < 0.1 ? "< 0.1 ms" : `${ms(p50)} / ${ms(p95)} ms`;
}

export const reached = ({ milestones, all_milestones: all }) =>
  all.length ? `${all.filter((name) => milestones.includes(name)).length} of ${all.length}` : "";

export function about({ world, role, seed, provider }) {
  const hasSeed = seed != null && world !== "minecraft"; // there, the server makes the world
  return [world, world === "bomb" && role, hasSeed && `seed ${seed}`, provider].filter(Boolean);
}

export function action(status) {
  if (status.mode === "DISABLED") return "Killed";
  if (!status.action && status.states?.orders === "stopped") return "Holding still";
  return words(status.action) || (status.state === "idle" ? "Idle" : "Waiting");
}

const DECIDERS = {
  gate: "gated: chosen by need",
  fallback: "by the fallback",
  only_option: "the only option",
  reflex: "a reflex",
};

export const decider = ({ decided_by: by, provider }) =>
  by ? (DECIDERS[by] ?? `by ${provider}`) : "";

/** A reflex has no confidence, and the one in the status is that of the decision before it. */
export const confidence = (status) =>
  status.decided_by && status.decided_by !== "reflex" ? status.confidence : null;

export const isAlarmed = ({ watchdog }) => !["ok", "waiting", null].includes(watchdog);

const ENDINGS = {
  death: "The bot died.",
  until: "The milestone was reached.",
  game_end: "The game was played to its end.",
  max_steps: "The step limit was reached.",
  time_limit: "The time limit was reached.",
  forbidden: "The settings forbid this server.",
  solved: "The bomb was defused.",
  timeout: "The bomb's time ran out.",
  strikeout: "The bomb went off at the last strike.",
  detonated: "The bomb went off.",
};

/** Why a match ended, from its summary. */
export function ending({ ended_by: reason, outcome, error }) {
  if (error) return `It crashed: ${error}`;
  return ENDINGS[outcome] ?? ENDINGS[reason] ?? `It was stopped (${reason}).`;
}

const ordered = (d) => ["message", `Order from ${d.by}: ${d.order}`];

const EVENTS = {
  configured: () => ["", "Match started"],
  action_chosen: (d) =>
    d.text ? ["plain", `Said: “${d.text}”`] : ["plain", `Chose ${words(d.action) || "an action"}`],
  skill_succeeded: (d) => ["", `Done: ${words(d.action)}`],
  skill_failed: (d) => ["gated", `Failed: ${words(d.action)}, ${d.reason}`],
  milestone_reached: (d) => ["milestone", `Milestone: ${words(d.milestone)}`],
  low_confidence: (d) => ["gated", `Unsure of ${words(d.pick)}, at ${percent(d.confidence)}`],
  answer_invalid: (d) => ["gated", `Unusable answer: ${d.reason}`],
  fallback_chose: () => ["gated", "The fallback decides"],
  danger: (d) => ["reflex", `Reflex: ${words(d.reflex)}`],
  stuck: (d) => ["reflex", `Stuck: ${words(d.action)}`],
  death: (d) => ["death", `Died: ${words(d.cause)}`],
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
