// The live dashboard: the panels, and the owner's controls.

import { adviceBox, drawAdvice } from "./advice.js";
import { byId, setTexts } from "./dom.js";
import { displayOf, watch } from "./feed.js";
import { drawOrder, orderBox } from "./orders.js";
import { drawCharts, drawPanels, drawStanding } from "./panels.js";
import { mountJourney, mountScene } from "./scene.js";
import { clearScreen, drawScreen } from "./screen.js";
import { clearSwitchFault, drawSwitch } from "./switch.js";
import { withLastRun } from "./words.js";

const IN_PLAY = ["playing", "killed", "dead", "away"];

let run;
let standing;
let drawnStatus;

async function draw(state) {
  const { status, hud } = state;
  const display = displayOf(state);
  if (!display) return;
  drawCharts(state.charts ?? {});
  drawStanding(display, status);
  drawSwitch(display, hud);
  if (!status) return;

  forgetThePast(display, status);
  document.body.classList.toggle("collapsed", !hud.shown);
  document.body.classList.toggle("scenic", status.world === "minecraft");
  byId("toggle").disabled = display.phase === "exited";
  const isOpen = IN_PLAY.includes(display.phase) && Boolean(status.session_id);
  drawOrder(status, isOpen);
  drawAdvice(status, hud, isOpen);
  if (status !== drawnStatus) drawStatus((drawnStatus = status), hud);
  // A player that cannot be heard sends no picture, and its last one says more than its map.
  if (state.picture || !["lost", "exited"].includes(display.phase) || byId("screen").hidden) {
    await drawScreen(status, state.picture, true);
  }
}

/** A fault stays only until the player, or the link to it, is in another state. */
function forgetThePast({ phase, can_resume: isKilled }, { uuid, run_folder: folder }) {
  const isNewRun = folder && folder !== run;
  const now = [uuid, phase === "lost", phase === "exited", isKilled].join();
  if (isNewRun || (now !== standing && phase !== "lost")) {
    clearSwitchFault();
    for (const box of [orderBox, adviceBox]) box.clear({ replyToo: isNewRun });
  }
  if (isNewRun) clearScreen();
  [run, standing] = [folder ?? run, now];
}

function drawStatus(status, hud) {
  drawPanels(withLastRun(status));
  const { mean, p999 } = status.tick_ms;
  byId("debug").hidden = !hud.debug || mean === undefined;
  setTexts({ tick: `${mean?.toFixed(2)} / ${p999?.toFixed(2)} ms` });
}

mountScene(byId("scene"));
mountJourney(byId("journey"));
watch(["hud", "status", "picture", "charts"], draw);
