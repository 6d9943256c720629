// Draws the game: its own picture if there is one, and otherwise the map of what the bot has seen.

const TILE = 16;
const CRAFTER_NAMES = { edge: "unknown", player: "player-down", "player-asleep": "player-sleep" };
const CRAFTER_GROUNDS = ["grass", "path", "sand"];

const sprites = new Map();

function load(source) {
  return new Promise((resolve) => {
    const image = new Image();
    image.onload = () => resolve(image);
    image.onerror = () => resolve(null);
    image.src = source;
  });
}

function crafterSprite(name) {
  const file = encodeURIComponent(CRAFTER_NAMES[name] ?? name);
  if (!sprites.has(name)) sprites.set(name, load(`/sprites/crafter/${file}.png`));
  return sprites.get(name);
}

function resize(canvas, width, height) {
  Object.assign(canvas, { width, height, hidden: false });
  return Object.assign(canvas.getContext("2d"), { imageSmoothingEnabled: false });
}

/** A creature's sprite has no ground of its own, so it borrows a neighbour's. */
function groundNear(tiles, x, y) {
  const around = [tiles[y][x - 1], tiles[y][x + 1], tiles[y - 1]?.[x], tiles[y + 1]?.[x]];
  return around.find((tile) => CRAFTER_GROUNDS.includes(tile?.name))?.name ?? "path";
}

async function drawCrafterMap(canvas, tiles) {
  const layers = tiles.flatMap((row, y) =>
    row.flatMap((tile, x) =>
      [groundNear(tiles, x, y), tile.name].map(async (name) => [await crafterSprite(name), x, y]),
    ),
  );
  const loaded = await Promise.all(layers);
  const pen = resize(canvas, tiles[0].length * TILE, tiles.length * TILE);
  for (const [sprite, x, y] of loaded) {
    if (sprite) pen.drawImage(sprite, x * TILE, y * TILE, TILE, TILE);
  }
}

function drawPlainMap(canvas, tiles) {
  const size = Math.max(Math.floor(720 / Math.max(tiles.length, tiles[0].length)), 1);
  const pen = resize(canvas, tiles[0].length * size, tiles.length * size);
  const each = (draw) =>
    tiles.forEach((row, y) => row.forEach((tile, x) => draw(tile, x * size, y * size)));
  each(({ colour }, left, top) => {
    pen.fillStyle = colour;
    pen.fillRect(left, top, size, size);
  });
  Object.assign(pen, { font: `${size * 0.8}px sans-serif`, textAlign: "center" });
  Object.assign(pen, { textBaseline: "middle", fillStyle: "#000a" });
  each(({ symbol }, left, top) => {
    if (symbol.trim()) pen.fillText(symbol.trim(), left + size / 2, top + size / 2, size);
  });
}

const UNSEEN = { name: "edge", colour: "#05070a", symbol: "" };
let drawn;

/** `picture` is a PNG in base64. With nothing to draw, it leaves what is there. */
export async function drawScreen(canvas, { world, view, legend }, picture) {
  const subject = picture ?? view.join("\n");
  if (!subject || subject === drawn) return;
  drawn = subject;
  canvas.classList.toggle("pixels", world === "crafter");
  if (picture) {
    const image = await load(`data:image/png;base64,${picture}`);
    if (image) resize(canvas, image.width, image.height).drawImage(image, 0, 0);
  } else {
    const tiles = view.map((row) => [...row].map((key) => legend[key] ?? UNSEEN));
    await (world === "crafter" ? drawCrafterMap : drawPlainMap)(canvas, tiles);
  }
}

export function clearScreen(canvas) {
  canvas.hidden = true;
  drawn = undefined;
}
