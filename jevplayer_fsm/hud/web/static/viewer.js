// The run viewer: the dashboard's panels at one moment of a run, and a timeline to choose it.

import { byId, element, setText, setTexts } from "./dom.js";
import { drawMarks } from "./marks.js";
import { drawCharts, drawPanels, drawStanding } from "./panels.js";
import { clearScreen, drawScreen } from "./screen.js";
import * as say from "./words.js";

const PLAY_MS = 350;
const CHECK_MS = 2000;
const KINDS = { death: "Deaths", reflex: "Reflexes", gated: "Gated", milestone: "Milestones" };
const LOST = {
  phase: "lost",
  badge: "lost",
  tone: "lost",
  notice: { title: "Connection lost", text: "Start jevplayer view again to go on." },
};

const scrub = byId("scrub");
const outline = await (await fetch("outline")).json();
const last = outline.marks.length - 1;
const jumps = [];
let playing;
let loading = false;

/** If another run has taken this address, the page starts over with that one. */
async function load(path) {
  const reply = await fetch(path);
  const isGone = reply.status === 404; // the other run may be shorter
  const body = await (isGone ? await fetch("identity") : reply).json();
  if (body.run === outline.run) return body;
  history.replaceState(null, "", location.pathname);
  location.reload();
  return new Promise(() => {});
}

async function draw(index) {
  const { status, picture, seen_at: seenAt } = await load(`moments/${index}`);
  drawPanels(status);
  drawStanding(status.display, status);
  const isOlder = seenAt !== null && seenAt < status.game_seconds;
  const age = `${(status.game_seconds - seenAt).toFixed(1)} s earlier`;
  setTexts({ caption: isOlder ? `The map and the vitals are as seen ${age}` : "" });
  document.body.classList.toggle("stale", isOlder && Boolean(status.display.notice));
  scrub.ariaValueText = say.matchClock(status);
  if (!picture && !status.view.length) clearScreen();
  await drawScreen(status, picture);
  document.body.dataset.moment = index;
}

async function check() {
  try {
    await load("identity");
    if (document.body.dataset.notice === "lost") go(scrub.valueAsNumber);
  } catch {
    drawStanding(LOST);
  }
  setTimeout(check, CHECK_MS);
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
    drawStanding(LOST);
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
}

const layOutMarks = () => drawMarks(outline, Object.keys(KINDS), jump);

scrub.max = last;
scrub.oninput = () => jump(scrub.valueAsNumber);
byId("play").onclick = () => (playing ? pause() : play());
addEventListener("keydown", ({ key, target }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step && target !== scrub) jump(scrub.valueAsNumber + step);
});
onhashchange = () => jump(Number(location.hash.slice(1)) || 0);

Object.entries(KINDS).forEach(addKind);
addEventListener("resize", layOutMarks);
layOutMarks();
setTexts({ flaw: outline.flaw ? `This run is incomplete. ${outline.flaw}` : "" });
drawCharts(outline.charts);
setTimeout(check, CHECK_MS);
go(Number(location.hash.slice(1) || outline.start) || 0);
