// The run viewer: the dashboard's panels at one moment of a run, and a timeline to choose it.

import { byId, element, setText, setTexts } from "./dom.js";
import { drawCharts, drawNotice, drawPanels } from "./panels.js";
import { clearScreen, drawScreen } from "./screen.js";
import * as say from "./words.js";

const PLAY_MS = 350;
const KINDS = { death: "Deaths", reflex: "Reflexes", gated: "Gated", milestone: "Milestones" };
const LOST = ["lost", "Connection lost", "Start jevplayer view again to go on."];

const scrub = byId("scrub");
const outline = await (await fetch("outline")).json();
const last = outline.marks.length - 1;
const jumps = [];
let playing;
let loading = false;

function noticeAt(index, status) {
  if (index === last) {
    return outline.ending
      ? ["ended", "Game over", say.ending(outline.ending)]
      : ["ended", "The record ends here", "The run crashed, was reset or is still going."];
  }
  return status.mode === "DISABLED" ? ["killed", "Killed", "The owner had stopped the bot."] : null;
}

async function draw(index) {
  const { status, picture, seen_at: seenAt } = await (await fetch(`moments/${index}`)).json();
  drawPanels(status);
  drawNotice(noticeAt(index, status));
  const isOlder = seenAt !== null && seenAt < status.game_seconds;
  setTexts({ caption: isOlder ? `As seen at ${say.clock(seenAt)}, the last decision` : "" });
  scrub.ariaValueText = say.matchClock(status);
  if (!picture && !status.view.length) clearScreen();
  await drawScreen(status, picture);
  document.body.dataset.moment = index;
}

/** Loads one moment at a time, and skips those that were scrubbed past meanwhile. */
async function go(index) {
  scrub.value = index;
  for (const { button, target } of jumps) button.disabled = target() === undefined;
  if (loading) return;
  loading = true;
  try {
    for (let drawn; drawn !== scrub.valueAsNumber; ) await draw((drawn = scrub.valueAsNumber));
    history.replaceState(null, "", `#${scrub.value}`);
  } catch {
    drawNotice(LOST);
  } finally {
    loading = false;
  }
}

function pause() {
  playing = clearInterval(playing);
  setText(byId("play"), "Play");
}

function play() {
  if (scrub.valueAsNumber === last) go(0);
  playing = setInterval(
    () => (scrub.valueAsNumber < last ? go(scrub.valueAsNumber + 1) : pause()),
    PLAY_MS,
  );
  setText(byId("play"), "Pause");
}

function jump(index) {
  pause();
  go(index);
}

function jumpButton(label, sign, target) {
  const button = element("button", "", sign);
  button.ariaLabel = button.title = label;
  button.onclick = () => jump(target());
  jumps.push({ button, target });
  return button;
}

function addKind([kind, title]) {
  const indexes = outline.marks.flatMap((mark, index) => (mark === kind ? [index] : []));
  const before = () => indexes.findLast((index) => index < scrub.valueAsNumber);
  const after = () => indexes.find((index) => index > scrub.valueAsNumber);
  byId("jumps").append(
    element(
      "span",
      kind,
      jumpButton(`Previous ${kind}`, "‹", before),
      element("span", "", `${title} `, element("b", "", indexes.length)),
      jumpButton(`Next ${kind}`, "›", after),
    ),
  );
  for (const index of indexes) {
    const mark = byId("marks").appendChild(element("i", kind));
    mark.style.left = `${(100 * index) / last}%`;
    mark.onclick = () => jump(index);
  }
}

scrub.max = last;
scrub.oninput = () => jump(scrub.valueAsNumber);
byId("play").onclick = () => (playing ? pause() : play());
addEventListener("keydown", ({ key, target }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step && target !== scrub) jump(scrub.valueAsNumber + step);
});
onhashchange = () => jump(Number(location.hash.slice(1)) || 0);

Object.entries(KINDS).forEach(addKind);
drawCharts(outline.charts);
go(Number(location.hash.slice(1) || outline.start) || 0);
