// The live dashboard: the panels, and the owner's controls.

import { byId, element, setList, setText, setTexts } from "./dom.js";
import { notice, send, watch } from "./feed.js";
import { drawOrder } from "./orders.js";
import { drawCharts, drawNotice, drawPanels } from "./panels.js";
import { clearScreen, drawScreen } from "./screen.js";
import { sum, words } from "./words.js";

// The same press may have killed through the global hotkey, and a nervous one may come twice.
const RESUME_PAUSE_MS = 750;

let hud = { kill_key: "F9", toggle_key: "F8" };
let killedSince = Infinity;
let resumedAt = -Infinity;
let lastKillPress = -Infinity;
let session;
let drawnStatus;

/** Between matches, the status has no figures but those in the last one's summary. */
function withLastRun(status) {
  const last = status.state === "idle" && status.last_run;
  if (!last) return status;
  const { p50, p95 } = last.latency_ms;
  const deaths = sum(last.deaths_by_cause ?? {});
  const figures = { deaths, latency_p50_ms: p50, latency_p95_ms: p95 };
  return { ...status, ...last, ...figures, mode: status.mode };
}

async function draw(state) {
  const { status, trouble } = state;
  if (trouble || status) drawNotice(notice(state));
  if (killedSince < Infinity && status.mode !== "DISABLED") resumedAt = performance.now();
  killedSince =
    status?.mode === "DISABLED" && !trouble ? Math.min(killedSince, performance.now()) : Infinity;
  byId("resume").hidden = killedSince === Infinity;
  if (!status) return;

  hud = state.hud;
  document.body.classList.toggle("collapsed", !hud.shown);
  setTexts({ "toggle-key": hud.toggle_key });
  for (const label of document.querySelectorAll(".kill-key")) setText(label, hud.kill_key);
  drawCharts(state.charts ?? {});
  if (status !== drawnStatus) drawStatus((drawnStatus = status));
  await drawScreen(status, state.picture);
}

function drawStatus(status) {
  drawPanels(withLastRun(status));
  drawOrder(status);
  setList(byId("suggestions"), Object.keys(status.probabilities).sort(), (name) =>
    element("option", "", words(name)),
  );
  const { mean, p999 } = status.tick_ms;
  byId("debug").hidden = !hud.debug || mean === undefined;
  setTexts({ tick: `${mean?.toFixed(2)} / ${p999?.toFixed(2)} ms` });
  if (status.session_id && status.run_folder !== session) clearScreen();
  session = status.run_folder ?? session;
}

async function command(name) {
  const fault = await send(name);
  setTexts({ "control-fault": fault && `The ${name} was not confirmed. ${fault}` });
}

function pressKillKey(pressedAt) {
  if (pressedAt < resumedAt) return; // the global hotkey was quicker, and has resumed
  const now = performance.now();
  const resumes = now - Math.max(killedSince, lastKillPress) > RESUME_PAUSE_MS;
  lastKillPress = now;
  command(resumes ? "resume" : "kill");
}

addEventListener("keydown", (event) => {
  if (event.key !== hud.kill_key && event.key !== hud.toggle_key) return;
  event.preventDefault();
  if (event.repeat) {
    if (event.key === hud.kill_key) lastKillPress = performance.now();
  } else if (event.key === hud.kill_key) pressKillKey(event.timeStamp);
  else command("toggle");
});

for (const name of ["kill", "resume", "toggle"]) byId(name).onclick = () => command(name);

byId("advice").onsubmit = async (event) => {
  event.preventDefault();
  const box = byId("advice-text");
  const fault = await send("advice", { text: box.value });
  if (!fault) box.value = "";
  setTexts({ "advice-reply": fault || "Sent" });
};
byId("advice-text").oninput = () => setTexts({ "advice-reply": "" });

watch(["hud", "status", "picture", "charts"], draw);
