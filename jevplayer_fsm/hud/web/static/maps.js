// Paints a world's rows of tiles. Each function gives an image, and leaves the page alone.

export function loadImage(source) {
  return new Promise((resolve) => {
    const image = new Image();
    image.onload = () => resolve(image);
    image.onerror = () => resolve(null);
    image.src = source;
  });
}

function newPen(width, height) {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
}

function block(pen, colour, ...rectangle) {
  pen.fillStyle = colour;
  pen.fillRect(...rectangle);
}

const around = (tiles, x, y) =>
  [tiles[y][x - 1], tiles[y][x + 1], tiles[y - 1]?.[x], tiles[y + 1]?.[x]].filter(Boolean);

// Crafter, in its own sprites. A run records the tiles, and no pictures.

const SPRITE = 16;
const SPRITE_NAMES = { edge: "unknown", player: "player-down", "player-asleep": "player-sleep" };
const GROUNDS = ["grass", "path", "sand"];
const sprites = new Map();

export const spriteAddress = (name) =>
  `/sprites/crafter/${encodeURIComponent(SPRITE_NAMES[name] ?? name)}.png`;

function sprite(name) {
  if (!sprites.has(name)) sprites.set(name, loadImage(spriteAddress(name)));
  return sprites.get(name);
}

export async function paintCrafter(tiles, [daylight, noon] = [1, 1]) {
  const pen = newPen(tiles[0].length * SPRITE, tiles.length * SPRITE);
  for (const [y, row] of tiles.entries()) {
    for (const [x, tile] of row.entries()) {
      // A creature's sprite has no ground of its own, so it borrows a neighbour's.
      const ground = around(tiles, x, y).find(({ name }) => GROUNDS.includes(name));
      for (const image of await Promise.all([ground?.name ?? "path", tile.name].map(sprite))) {
        if (image) pen.drawImage(image, x * SPRITE, y * SPRITE, SPRITE, SPRITE);
      }
    }
  }
  const night = `rgb(0 16 64 / ${0.6 * (1 - daylight / noon)})`;
  block(pen, night, 0, 0, pen.canvas.width, pen.canvas.height);
  return pen.canvas;
}

// Any other world, from the colours and terminal symbols of its legend.

const SIZE = 24;
const GRAIN = SIZE / 6;
const MARKER_RADII = { "@@": 0.62, "!!": 0.5, oo: 0.4 };
const ORNAMENTS = {
  "::": (pen) => {
    for (const [x, y] of [[1, 1], [4, 2], [2, 4]]) {
      block(pen, "#fff8", x * GRAIN, y * GRAIN, GRAIN, GRAIN);
    }
  },
  "()": (pen) => outline(pen, 1.5 * GRAIN, "#fff4"),
  "[]": (pen) => outline(pen, GRAIN, "#0008"),
};

function outline(pen, inset, colour) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: 2 });
  pen.strokeRect(inset, inset, SIZE - 2 * inset, SIZE - 2 * inset);
}

const isMarker = ({ symbol }) => Object.hasOwn(MARKER_RADII, symbol);

function paintBlock({ colour, symbol }) {
  const pen = newPen(SIZE, SIZE);
  block(pen, colour, 0, 0, SIZE, SIZE);
  for (let grain = 0; grain < 36; grain++) {
    const shade = ["#00000014", "#ffffff0d", "#0000", "#0000"][((grain * grain * 7) % 23) % 4];
    block(pen, shade, (grain % 6) * GRAIN, Math.floor(grain / 6) * GRAIN, GRAIN, GRAIN);
  }
  if (Object.hasOwn(ORNAMENTS, symbol)) {
    ORNAMENTS[symbol](pen);
  } else {
    Object.assign(pen, { font: `${SIZE * 0.7}px sans-serif`, fillStyle: "#000a" });
    Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
    pen.fillText(symbol.trim(), SIZE / 2, SIZE / 2, SIZE);
  }
  return pen.canvas;
}

function paintMarker(pen, { colour }, x, y, radius) {
  Object.assign(pen, { fillStyle: colour, strokeStyle: "#05070a", lineWidth: 3 });
  pen.beginPath();
  pen.arc((x + 0.5) * SIZE, (y + 0.5) * SIZE, radius * SIZE, 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
}

export function paintSwatch(tile) {
  if (!isMarker(tile)) return paintBlock(tile);
  const pen = newPen(SIZE, SIZE);
  paintMarker(pen, tile, 0, 0, 0.45);
  return pen.canvas;
}

export function paintMap(tiles) {
  const pen = newPen(tiles[0].length * SIZE, tiles.length * SIZE);
  const each = (rows, paint) => rows.forEach((row, y) => row.forEach((it, x) => paint(it, x, y)));
  const groundAt = (x, y) => [tiles[y][x], ...around(tiles, x, y)].find((it) => !isMarker(it));
  const ground = tiles.map((row, y) => row.map((tile, x) => groundAt(x, y) ?? tile));
  const blocks = new Map([...new Set(ground.flat())].map((tile) => [tile, paintBlock(tile)]));
  each(ground, (tile, x, y) => {
    const [left, top] = [x * SIZE, y * SIZE];
    pen.drawImage(blocks.get(tile), left, top);
    if (y && ground[y - 1][x] !== tile) block(pen, "#0003", left, top, SIZE, 2);
    if (x && ground[y][x - 1] !== tile) block(pen, "#0003", left, top, 2, SIZE);
  });
  each(tiles, (tile, x, y) => {
    if (isMarker(tile)) paintMarker(pen, tile, x, y, MARKER_RADII[tile.symbol]);
  });
  return pen.canvas;
}
