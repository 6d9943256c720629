// The list of all players on one Redis.

import { byId, element, fill, setList, setText, setTexts } from "./dom.js";
import { send, watch } from "./feed.js";
import * as say from "./words.js";

// A card stays in place while its player lives, so that a click on it is never lost.
const cards = new Map();
let killKey = "F9";

async function command(path, label) {
  const fault = await send(path);
  setTexts({ "control-fault": fault && `${label} was not confirmed. ${fault}` });
}

function newCard({ uuid, name }) {
  const card = byId("player").content.firstElementChild.cloneNode(true);
  const base = `players/${encodeURIComponent(uuid)}/`;
  for (const link of card.querySelectorAll("a")) link.href = base;
  for (const verb of ["kill", "resume"]) {
    card.querySelector(`.${verb}`).onclick = () => command(base + verb, `The ${verb} of ${name}`);
  }
  cards.set(uuid, byId("players").appendChild(card));
  return card;
}

function drawCard({ uuid, name, status }) {
  const card = cards.get(uuid) ?? newCard({ uuid, name });
  const texts = {
    name,
    mode: status?.mode ?? "silent",
    match: [uuid.slice(0, 8), ...(status ? say.about(status) : [])].join(" · "),
    action: status ? say.action(status) : "No answer",
    reached: (status && say.reached(status)) || "–",
    time: status?.world ? say.matchClock(status) : "–",
    spend: status ? say.dollars(status.spend_usd) : "–",
  };
  for (const [part, text] of Object.entries(texts)) setText(card.querySelector(`.${part}`), text);
  card.dataset.mode = texts.mode;
  card.querySelector(".resume").hidden = texts.mode !== "DISABLED";
  fill(card.querySelector(".bar"), status && status.milestones.length / status.all_milestones.length);
}

function draw({ hud, players = [], trouble, closed }) {
  killKey = hud?.kill_key ?? killKey;
  for (const [uuid, card] of cards) {
    if (players.some((player) => player.uuid === uuid)) continue;
    card.remove();
    cards.delete(uuid);
  }
  players.forEach(drawCard);

  const killed = players.filter(({ status }) => status?.mode === "DISABLED").length;
  const spend = players.reduce((total, { status }) => total + (status?.spend_usd ?? 0), 0);
  const facts = [say.count(players.length, "player"), `${killed} killed`, say.dollars(spend)];
  setList(byId("about"), facts, (fact) => element("li", "", fact));

  const lost = trouble || (closed && "The web server has exited.");
  const notice = lost
    ? `Connection lost. ${lost} The bots may still be playing.`
    : "No players yet. Start one with: jevplayer serve";
  document.body.dataset.notice = lost ? "lost" : "";
  byId("notice").hidden = !lost && players.length > 0;
  setTexts({ notice, "kill-key": killKey });
}

byId("kill-all").onclick = () => command("kill", "The kill");
// Here the key only kills, since players that were killed for different reasons resume one by one.
addEventListener("keydown", (event) => {
  if (event.key !== killKey) return;
  event.preventDefault();
  if (!event.repeat) byId("kill-all").click();
});
watch(["hud", "players"], draw);
