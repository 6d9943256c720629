// The map of the whole journey, north up. worlds/minecraft/journey.py says what an answer holds.

import { element } from "./dom.js";
import { poll } from "./scene-poll.js";

const POLL_MS = 1000;
const LEAST_SPAN = 44; // in blocks
const MARGIN = 18;
const TILE = 256;
const FONT = '600 11px Inter, "Segoe UI", system-ui, sans-serif';
const [INK, PAGE, GREEN, AMBER] = ["#e9eef6", "#0b0e14", "#3ddc97", "#ffc14d"];
const [VIOLET, RED, BLUE] = ["#b793ff", "#ff5d6c", "#5cb3ff"];

/** Fills `host`, and gives it the class `showing` while there is something to draw. */
export function mountJourney(host) {
  const canvas = element("canvas", "");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", "A map of the journey");
  host.append(element("div", "scene-layer", canvas));
  const lands = new Map();

  function landOf(dimension) {
    if (!lands.has(dimension)) lands.set(dimension, { trail: [], tiles: new Map() });
    return lands.get(dimension);
  }

  poll("journey", host, POLL_MS, {
    clear: () => lands.clear(),
    take(now) {
      host.classList.toggle("showing", Boolean(now));
      if (!now) return;
      for (const [dimension, cell, isUnderground, isLeap, rows] of now.steps) {
        landOf(dimension).trail.push({ cell, isUnderground, isLeap });
        if (rows) paintGround(landOf(dimension).tiles, cell, rows, now.colours);
      }
      const land = landOf(now.dimension);
      if (!now.is_underground) paintGround(land.tiles, now.map_centre, now.around, now.colours);
      draw(canvas, land, now);
    },
  });
}

/** One pixel a block, on as many tiles as the journey needs. */
function paintGround(tiles, [atX, , atZ], rows, colours) {
  const radius = rows.length >> 1;
  for (const [row, letters] of rows.entries()) {
    for (const [column, letter] of [...letters].entries()) {
      if (letter === " ") continue;
      const [x, z] = [atX + column - radius, atZ + row - radius];
      const corner = [x, z].map((at) => Math.floor(at / TILE) * TILE);
      if (!tiles.has(`${corner}`)) {
        tiles.set(`${corner}`, { corner, pen: new OffscreenCanvas(TILE, TILE).getContext("2d") });
      }
      const { pen } = tiles.get(`${corner}`);
      pen.fillStyle = colours[letter];
      pen.fillRect(x - corner[0], z - corner[1], 1, 1);
    }
  }
}

function draw(canvas, { trail, tiles }, now) {
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { font: FONT, lineJoin: "round", lineCap: "round" });
  Object.assign(pen, { imageSmoothingEnabled: false, fillStyle: "#05070a" });
  pen.fillRect(0, 0, width, height);

  const places = [now.bot, now.home ?? now.bot, ...now.portals, ...trail.map(({ cell }) => cell)];
  const { scale, point } = fit(places, width, height);
  pen.globalAlpha = 0.62;
  for (const { corner: [x, z], pen: tile } of tiles.values()) {
    pen.drawImage(tile.canvas, ...point([x - 0.5, 0, z - 0.5]), TILE * scale, TILE * scale);
  }
  pen.globalAlpha = 1;
  for (const [low, high] of now.protected) {
    const box = [...point(low), (high[0] - low[0]) * scale, (high[2] - low[2]) * scale];
    Object.assign(pen, { fillStyle: `${BLUE}30`, strokeStyle: BLUE, lineWidth: 1 });
    pen.fillRect(...box);
    pen.strokeRect(...box);
    label(pen, "protected", [box[0] + 4, box[1] + 12], BLUE);
  }
  drawTrail(pen, [...trail, { cell: now.bot, isUnderground: now.is_underground }], point);
  const portals = new Map(now.portals.map((cell) => [`${cell[0] >> 3} ${cell[2] >> 3}`, cell]));
  for (const cell of portals.values()) mark(pen, point(cell), VIOLET, "portal");
  for (const [cell, cause] of now.deaths) {
    mark(pen, point(cell), RED, `died: ${cause.replaceAll("_", " ")}`);
  }
  if (now.home) mark(pen, point(now.home), GREEN, "home");
  mark(pen, point(now.bot), INK, "");
  drawScale(pen, scale, height);
  if (trail.some((step) => step.isUnderground)) label(pen, "underground", [9, 16], AMBER);
}

/** The largest scale at which all the places show. */
function fit(places, width, height) {
  const [[west, east], [north, south]] = [0, 2].map((axis) => {
    const all = places.map((cell) => cell[axis]);
    return [Math.min(...all), Math.max(...all)];
  });
  const room = (side, span) => Math.max(side - 2 * MARGIN, 1) / Math.max(span + 12, LEAST_SPAN);
  const scale = Math.min(room(width, east - west), room(height, south - north));
  const point = ([x, , z]) => [
    width / 2 + (x - (west + east) / 2) * scale,
    height / 2 + (z - (north + south) / 2) * scale,
  ];
  return { scale, point };
}

function drawTrail(pen, steps, point) {
  for (const [colour, wanted] of [[INK, false], [AMBER, true]]) {
    pen.beginPath();
    for (const [index, { cell, isUnderground, isLeap }] of steps.entries()) {
      if (!index || isLeap || isUnderground !== wanted) pen.moveTo(...point(cell));
      else pen.lineTo(...point(cell));
    }
    for (const [strokeStyle, lineWidth] of [[`${PAGE}a0`, 4], [colour, 1.75]]) {
      Object.assign(pen, { strokeStyle, lineWidth }).stroke();
    }
  }
}

function mark(pen, [x, y], colour, text) {
  pen.beginPath();
  pen.arc(x, y, 4.5, 0, 2 * Math.PI);
  Object.assign(pen, { strokeStyle: PAGE, lineWidth: 4 }).stroke();
  Object.assign(pen, { fillStyle: colour }).fill();
  const { width } = pen.measureText(text);
  label(pen, text, [x + 9 + width > pen.canvas.clientWidth ? x - 9 - width : x + 9, y + 4], colour);
}

function label(pen, text, at, colour) {
  Object.assign(pen, { strokeStyle: PAGE, lineWidth: 3 }).strokeText(text, ...at);
  Object.assign(pen, { fillStyle: colour }).fillText(text, ...at);
}

function drawScale(pen, scale, height) {
  const blocks = 2 ** Math.floor(Math.log2(70 / scale));
  Object.assign(pen, { fillStyle: INK }).fillRect(9, height - 13, blocks * scale, 2);
  label(pen, `${blocks} blocks`, [15 + blocks * scale, height - 9], INK);
}
