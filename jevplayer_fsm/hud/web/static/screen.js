// Draws the game: its own picture if there is one, and otherwise the map of what the bot has seen.

import { byId, element, setList } from "./dom.js";
import { loadImage, paintCrafter, paintMap, paintSwatch } from "./maps.js";

const UNSEEN = { name: "edge", colour: "#05070a", symbol: "" };
const KEY_ROWS = 12;
const PICTURE_LINGERS_MS = 2000;

const canvas = byId("screen");
let drawn;
let pictureAt = -Infinity;

/** `picture` is a PNG in base64. With nothing to draw, it leaves what is there. */
export async function drawScreen({ world, view, legend, gauges }, picture, lingers = false) {
  if (picture) pictureAt = performance.now();
  // As a game ends, the picture goes a moment before the status does.
  else if (performance.now() - pictureAt < PICTURE_LINGERS_MS && lingers) return;
  const subject = picture ?? view.join("\n");
  if (!subject || subject === drawn) return;
  drawn = subject;
  const tiles = picture ? [] : view.map((row) => [...row].map((key) => legend[key] ?? UNSEEN));
  const isCrafter = world === "crafter";
  drawKey(isCrafter ? [] : tiles.flat());
  canvas.classList.toggle("pixels", isCrafter);
  if (picture) show(await loadImage(`data:image/png;base64,${picture}`));
  else show(isCrafter ? await paintCrafter(tiles, gauges.daylight) : paintMap(tiles));
}

export function clearScreen() {
  canvas.hidden = true;
  [drawn, pictureAt] = [undefined, -Infinity];
  drawKey([]);
}

function show(image) {
  if (!image) return;
  Object.assign(canvas, { width: image.width, height: image.height, hidden: false });
  canvas.getContext("2d").drawImage(image, 0, 0);
}

/** Names the tiles that are in view. Those with a symbol matter most, and so come first. */
function drawKey(tiles) {
  const isPlain = (tile) => !tile.symbol.trim();
  const kinds = [...new Set(tiles)]
    .filter((tile) => tile !== UNSEEN)
    .sort((a, b) => isPlain(a) - isPlain(b) || a.name.localeCompare(b.name));
  setList(byId("key"), kinds.slice(0, KEY_ROWS), (tile) =>
    element("li", "", paintSwatch(tile), tile.name),
  );
}
