// The card for a stream. It has no controls, but follows the HUD key.

import { byId, fill, setTexts } from "./dom.js";
import { displayOf, watch } from "./feed.js";
import * as say from "./words.js";

const COORDINATES = /-?\d+(\.\d+)?([ ,]+-?\d+(\.\d+)?)+/g;

function draw(state) {
  const { status, hud } = state;
  if (!status) return;
  const { phase, tone, badge, notice, choice, goal, trouble, latency, cost } = displayOf(state);
  const place = status.whereabouts;
  // An order to go somewhere would give the place away too.
  const discreet = (text) => (hud.coordinates ? text : text.replace(COORDINATES, "a place"));
  const isInPlay = phase === "playing" || (phase === "killed" && Boolean(status.world));
  Object.assign(document.body.dataset, { mode: tone, notice: notice ? phase : "" });
  byId("card").hidden = !hud.shown;
  byId("notice").hidden = isInPlay;
  byId("live").hidden = byId("mode").hidden = !isInPlay;
  byId("place").hidden = !place;
  fill(byId("confidence-bar"), choice.confidence);
  byId("watchdog").classList.toggle("warn", say.isAlarmed(status));
  for (const id of ["decider", "latency"]) byId(id).classList.toggle("warn", Boolean(trouble));
  byId("spend").classList.toggle("warn", cost.level !== "ok");
  setTexts({
    notice: notice?.title ?? "", // its text may name a file or a server
    mode: badge,
    milestone: goal ? discreet(`Next: ${goal}`) : (status.role ?? ""),
    reached: say.reached(status),
    action: discreet(choice.action),
    decider: discreet(trouble || choice.brief),
    confidence: choice.confidence === null ? "" : say.percent(choice.confidence),
    measure: choice.confidence === null ? "" : "confidence",
    position: place && hud.coordinates ? place.position.join(", ") : "",
    dimension: place ? say.dimension(place) : "",
    latency,
    watchdog: status.watchdog?.split(":")[0] ?? "–", // what follows may be a server's words
    tokens: status.input_tokens ? `${say.compact(status.input_tokens)} tokens` : "Spend",
    spend: cost.spent,
  });
}

const scale = Number(new URLSearchParams(location.search).get("scale"));
if (scale > 0) document.documentElement.style.fontSize = `${16 * scale}px`;

watch(["hud", "status"], draw);
