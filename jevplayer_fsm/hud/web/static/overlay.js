// The card for a stream. It has no controls, but follows the HUD key.

import { byId, fill, setTexts } from "./dom.js";
import { notice, watch } from "./feed.js";
import * as say from "./words.js";

function draw(state) {
  const { status, hud } = state;
  if (!status) return;
  // Only the title, since the text may name a file or a server.
  const [kind, title] = notice(state) ?? ["", ""];
  const stale = kind === "lost" || kind === "ended";
  Object.assign(document.body.dataset, { mode: status.mode, notice: kind });
  byId("card").hidden = !hud.shown;
  byId("notice").hidden = !stale;
  byId("live").hidden = byId("mode").hidden = stale;
  fill(byId("confidence-bar"), say.confidence(status));
  byId("watchdog").classList.toggle("warn", say.isAlarmed(status));
  setTexts({
    notice: title,
    mode: status.mode,
    milestone: status.milestone ? `Next: ${say.words(status.milestone)}` : (status.role ?? ""),
    reached: say.reached(status),
    action: say.action(status),
    decider: say.decider(status),
    confidence: say.percent(say.confidence(status)),
    latency: say.latency(status),
    watchdog: status.watchdog?.split(":")[0] ?? "–", // what follows may be a server's words,
    tokens: status.input_tokens ? `${say.compact(status.input_tokens)} tokens` : "Spend",
    spend: say.dollars(status.spend_usd),
  });
}

const scale = Number(new URLSearchParams(location.search).get("scale"));
if (scale > 0) document.documentElement.style.fontSize = `${16 * scale}px`;

watch(["hud", "status"], draw);
