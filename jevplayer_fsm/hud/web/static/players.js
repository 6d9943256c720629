// The list of all players on one Redis.

import { byId, element, fill, isUsable, setList, setText, setTexts, setUsable } from "./dom.js";
import { send, watch } from "./feed.js";
import * as say from "./words.js";

// A card stays in place, even once its player is gone, so that a click on it is never lost.
const cards = new Map();
let killKey = "F9";
let standing;

async function command(path, label) {
  const fault = await send(path);
  setTexts({ "control-fault": fault && `${label} was not confirmed. ${fault}` });
}

function newCard({ uuid, name }) {
  const card = byId("player").content.firstElementChild.cloneNode(true);
  const base = `players/${encodeURIComponent(uuid)}/`;
  for (const link of card.querySelectorAll("a")) link.href = base;
  for (const verb of ["kill", "resume"]) {
    const button = card.querySelector(`.${verb}`);
    button.onclick = () => isUsable(button) && command(base + verb, `The ${verb} of ${name}`);
  }
  cards.set(uuid, byId("players").appendChild(card));
  return card;
}

/** The start of its ID, or both ends if another begins the same way. */
function shortId(uuid, players) {
  const isShared = (start) => players.some((it) => it.uuid !== uuid && it.uuid.startsWith(start));
  return isShared(uuid.slice(0, 8)) ? `${uuid.slice(0, 4)}…${uuid.slice(-6)}` : uuid.slice(0, 8);
}

function drawCard(player, players, isLost) {
  const card = cards.get(player.uuid) ?? newCard(player);
  const status = say.withLastRun(player);
  const { display, whereabouts: place } = status;
  const { phase, notice, trouble } = display;
  const where = place && `${place.position.join(", ")} · ${say.dimension(place)}`;
  const texts = {
    name: status.name,
    id: shortId(status.uuid, players),
    mode: display.badge,
    match: [...say.about(status), where].filter(Boolean).join(" · ") || "–",
    action: display.choice.action,
    aim: display.goal && `Goal: ${display.goal}`,
    reached: say.reached(status) || "–",
    time: status.world ? say.matchClock(status) : "–",
    spend: display.cost.total,
    note: notice ? `${notice.text} ${say.since(display)}`.trim() : trouble,
    command: notice?.command ?? "",
  };
  for (const [part, text] of Object.entries(texts)) setText(card.querySelector(`.${part}`), text);
  Object.assign(card.dataset, { mode: display.tone, phase });
  card.querySelector(".match").title = texts.match;
  card.querySelector(".note").classList.toggle("warn", phase === "lost" || !notice);
  setUsable(card.querySelector(".resume"), display.can_resume && !isLost);
  const kill = card.querySelector(".kill");
  kill.disabled = !display.can_kill;
  kill.classList.toggle("calm", display.can_kill && display.is_still && !isLost);
  fill(card.querySelector(".bar"), status.milestones.length / status.all_milestones.length);
}

function drawTotals(players) {
  const number = (test) => players.filter(({ display }) => test(display)).length;
  const [exited, lost] = ["exited", "lost"].map((phase) => number((it) => it.phase === phase));
  const facts = [
    say.count(players.length - exited - lost, "player"),
    `${number((display) => display.can_resume)} killed`,
    lost && `${lost} lost`,
    exited && `${exited} exited`,
    `${say.dollars(players.reduce((total, it) => total + it.total_spend_usd, 0))} in all`,
  ];
  setList(byId("about"), facts.filter(Boolean), (fact) => element("li", "", fact));
}

function draw({ hud, players = [], trouble, closed }) {
  const lost = trouble || (closed && "The web server has exited.");
  killKey = hud?.kill_key ?? killKey;
  for (const [uuid, card] of cards) {
    if (players.some((player) => player.uuid === uuid)) continue;
    card.remove();
    cards.delete(uuid);
  }
  for (const player of players) drawCard(player, players, Boolean(lost));
  drawTotals(players);

  // A fault stays until the link is back, or nobody is lost and the players have changed.
  const isSettled = !lost && !players.some(({ display }) => display.phase === "lost");
  const now = [isSettled, ...players.map((it) => it.uuid + it.display.can_resume)].join();
  if (isSettled && now !== standing) setTexts({ "control-fault": "" });
  standing = now;

  document.body.dataset.notice = lost ? "lost" : "";
  byId("notice").hidden = !lost && players.length > 0;
  setTexts({
    "notice-text": lost
      ? `Connection lost. ${lost} The bots may still be playing.`
      : "No players yet. Start one on this Redis, adding its password if it has one:",
    start: lost ? "" : `jevplayer serve --redis ${hud.redis} --play crafter`,
    "kill-key": killKey,
  });
}

byId("kill-all").onclick = () => command("kill", "The kill");
// Here the key only kills, since players that were killed for different reasons resume one by one.
addEventListener("keydown", (event) => {
  if (event.key !== killKey) return;
  event.preventDefault();
  if (!event.repeat) byId("kill-all").click();
});
watch(["hud", "players"], draw);
