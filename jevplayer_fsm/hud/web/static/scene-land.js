// The blocks that the bot has seen, as a mesh for each patch. body/messages.py describes a patch.

import { lookOf } from "./scene-blocks.js";
import { FOG_END, LIGHTS } from "./scene-painter.js";
import { FACES, GLOWING, ROOFED, addQuad, cornersOf } from "./scene-quads.js";

const SIDE = 8;
const RADIUS = 7; // of the ball round a patch
const TOP = 3;
const KEPT = 128;
const MESHING_MS = 4; // of each frame, or a third of a slow one
const DIAGONALS = [[[0.1, 0.1], [0.9, 0.9]], [[0.9, 0.1], [0.1, 0.9]]];
const CROSS = DIAGONALS.flatMap(([a, b]) => [[a, b], [b, a]]);

const keyOf = (x, y, z) => ((((x >> 3) & 0x7ff) << 11) | ((z >> 3) & 0x7ff)) * 256 + ((y >> 3) & 255);
const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

export class Land {
  constructor(painter) {
    this.painter = painter;
    this.patches = new Map();
    this.near = [];
    this.shown = [];
  }

  clear() {
    for (const key of this.patches.keys()) this.#drop(key);
    this.near = [];
  }

  take(patches, bot) {
    for (const { corner, looks, blocks } of patches) {
      const key = keyOf(...corner);
      const centre = corner.map((at) => at + SIDE / 2);
      const fresh = { corner, centre, ...decode(corner, looks.map(lookOf), blocks) };
      this.patches.set(key, { ...this.patches.get(key), ...fresh, isMeshed: false });
    }
    for (const [key, patch] of this.patches) if (gap(patch.centre, bot) > KEPT) this.#drop(key);
    this.near = [...this.patches.values()].filter((it) => gap(it.centre, bot) < FOG_END + RADIUS);
  }

  isSolid(x, y, z) {
    return this.patches.get(keyOf(x, y, z))?.isFull[((y & 7) << 6) | ((z & 7) << 3) | (x & 7)] ?? 0;
  }

  lightsNear(bot) {
    const lights = this.near.flatMap((patch) => patch.lights);
    return lights.sort((a, b) => gap(a, bot) - gap(b, bot)).slice(0, LIGHTS);
  }

  /** The nearest first, so that what they hide is not drawn. */
  drawSolid(view, frameMs) {
    const end = performance.now() + Math.max(MESHING_MS, frameMs / 3);
    this.shown = this.near
      .filter(({ centre }) => view.holds(centre, RADIUS))
      .sort((a, b) => gap(a.centre, view.eye) - gap(b.centre, view.eye));
    for (const patch of this.shown) if (!patch.isMeshed && performance.now() < end) this.#mesh(patch);
    for (const { solid, corner } of this.shown) this.painter.draw(solid, corner, view);
  }

  drawClear(view) {
    this.painter.pass("clear");
    for (const { clear, corner } of this.shown.reverse()) this.painter.draw(clear, corner, view);
  }

  #drop(key) {
    const { solid, clear } = this.patches.get(key);
    for (const mesh of [solid, clear]) if (mesh) this.painter.free(mesh);
    this.patches.delete(key);
  }

  #mesh(patch) {
    const [solid, clear] = [[], []];
    for (const block of patch.blocks) {
      const floats = block.look.isClear ? clear : solid;
      if (block.look.boxes.length) this.#addFaces(floats, patch.corner, block);
      else this.#addPlant(floats, block);
    }
    patch.solid = this.painter.load(patch.solid, solid);
    patch.clear = this.painter.load(patch.clear, clear);
    patch.isMeshed = true;
  }

  #addFaces(floats, corner, { at, look, faces, exposure }) {
    const cell = at.map((it, axis) => it + corner[axis]);
    for (const box of look.boxes) {
      for (const [index, face] of FACES.entries()) {
        const isOuter = Math.abs(box[face.axis + 3 * (index & 1)] - (index & 1)) < 0.13;
        const isLid = index === TOP && exposure === ROOFED; // it shows where the roof is cut away
        if (isOuter && !(faces & (1 << index)) && !isLid) continue;
        const tints = face.corners.map((each) => {
          const shade = look.glows ? 1 : face.shade * this.#openness(cell, face.axis, each);
          return [shade, shade, shade, 1];
        });
        const points = cornersOf(face, box).map((point) => point.map((it, axis) => it + at[axis]));
        const tile = this.painter.atlas.tile(face.axis === 1 ? look.top : look.side);
        addQuad(floats, points, tile, tints, exposure, at);
      }
    }
  }

  /** A corner of a face is darker for each block that stands by it. */
  #openness(cell, axis, corner) {
    const blocked = (skipped) =>
      this.isSolid(...cell.map((it, i) => it + (i === skipped ? 0 : 2 * corner[i] - 1)));
    return 1 - 0.15 * (blocked((axis + 1) % 3) + blocked((axis + 2) % 3) + blocked(-1));
  }

  #addPlant(floats, { at: [x, y, z], look, exposure }) {
    const tints = Array(4).fill([1, 1, 1, 1]);
    const point = ([dx, dz], up) => [x + dx, y + up, z + dz];
    for (const [a, b] of CROSS) {
      const points = [point(a, 0), point(b, 0), point(b, 1), point(a, 1)];
      addQuad(floats, points, this.painter.atlas.tile(look.side), tints, exposure, [x, y, z]);
    }
  }
}

function decode(corner, looks, text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const [blocks, lights, isFull] = [[], [], new Uint8Array(SIDE ** 3)];
  for (let i = 0; i < bytes.length; i += 3) {
    const place = (bytes[i] << 1) | (bytes[i + 1] >> 7);
    const look = looks[bytes[i + 2]] ?? looks[0];
    const at = [place & 7, place >> 6, (place >> 3) & 7];
    const exposure = look.glows ? GLOWING : (bytes[i + 1] >> 6) & 1;
    blocks.push({ at, look, faces: bytes[i + 1] & 63, exposure });
    isFull[place] = look.isFull;
    const light = look.glows && at.map((it, axis) => it + corner[axis] + 0.5);
    if (light && lights.every((other) => gap(other, light) > 5)) lights.push(light);
  }
  return { blocks, lights, isFull };
}
