// The dashboard's kill switch and HUD key.

import { byId, isUsable, setText, setTexts, setUsable } from "./dom.js";
import { send } from "./feed.js";

// The same press may have killed through the global hotkey, and a nervous one may come twice.
const RESUME_PAUSE_MS = 750;

let keys = { kill_key: "F9", toggle_key: "F8" };
let killedSince = Infinity;
let resumedAt = -Infinity;
let lastKillPress = -Infinity;

export function drawSwitch(display, hud) {
  const isResumed = killedSince < Infinity && !display.can_resume && display.phase !== "lost";
  if (isResumed) resumedAt = performance.now();
  killedSince = display.can_resume ? Math.min(killedSince, performance.now()) : Infinity;
  setUsable(byId("resume"), display.can_resume);
  byId("kill").disabled = !display.can_kill;
  byId("kill").classList.toggle("calm", display.can_kill && display.is_still);
  keys = hud ?? keys;
  setTexts({ "toggle-key": keys.toggle_key });
  for (const label of document.querySelectorAll(".kill-key")) setText(label, keys.kill_key);
}

export const clearSwitchFault = () => setTexts({ "control-fault": "" });

async function command(name) {
  const fault = await send(name);
  setTexts({ "control-fault": fault && `The ${name} was not confirmed. ${fault}` });
}

function pressKillKey(pressedAt) {
  if (pressedAt < resumedAt) return; // the global hotkey was quicker, and has resumed
  const now = performance.now();
  const resumes = now - Math.max(killedSince, lastKillPress) > RESUME_PAUSE_MS;
  lastKillPress = now;
  byId(resumes ? "resume" : "kill").click();
}

addEventListener("keydown", (event) => {
  if (event.key !== keys.kill_key && event.key !== keys.toggle_key) return;
  event.preventDefault();
  if (event.repeat) {
    if (event.key === keys.kill_key) lastKillPress = performance.now();
  } else if (event.key === keys.kill_key) pressKillKey(event.timeStamp);
  else byId("toggle").click();
});

for (const name of ["kill", "resume", "toggle"]) {
  byId(name).onclick = () => isUsable(byId(name)) && command(name);
}
