// Our own textures. Each is a pattern and a few colours, painted when it is first needed.

const SIDE = 16;
const ROW = 32;
export const ATLAS_SIDE = SIDE * ROW;

/** The same for the same pixel, from 0 to 1. */
function noise(x, y, seed = 0) {
  const wave = Math.sin(x * 127.1 + y * 311.7 + seed * 74.7) * 43758.5453;
  return wave - Math.floor(wave);
}

export const rgb = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
const lit = (colour, by, alpha = 255) => [...colour.map((it) => it * by), alpha];
const NOTHING = [0, 0, 0, 0];
const VEINS = [[4, 4], [11, 5], [7, 9], [3, 12], [12, 12]];

const speck = (x, y, depth) => 1 - depth / 2 + depth * noise(x >> 1, y >> 1);
const rock = (x, y) => 0.88 + 0.14 * noise((x + 3 * (y >> 1)) >> 2, y >> 1) + 0.05 * noise(x, y);
const isRim = (x, y) => Math.min(x, y, SIDE - 1 - x, SIDE - 1 - y) === 0;

/** Each gives one pixel from its place and the colours. Row 0 is the top. */
const PATTERNS = {
  flat: (x, y, a) => lit(a, 1),
  soft: (x, y, a) => lit(a, speck(x, y, 0.13)),
  grit: (x, y, a) => lit(a, speck(x, y, 0.32)),
  rock: (x, y, a) => lit(a, rock(x, y)),
  turf: (x, y, a, b) => lit(y < 3 + 3 * noise(x >> 1, 0) ? b : a, speck(x, y, 0.18)),
  cobble(x, y, a) {
    const along = x + (y >> 2) * 3;
    const isJoint = y % 4 === 3 || along % 5 === 0;
    return lit(a, isJoint ? 0.72 : 0.92 + 0.2 * noise(Math.floor(along / 5), y >> 2));
  },
  bricks: (x, y, a) => lit(a, y % 4 === 3 || (x + (y & 4)) % 8 === 0 ? 0.7 : speck(x, y, 0.1)),
  planks: (x, y, a) => lit(a, y % 4 === 3 ? 0.74 : 0.93 + 0.12 * noise((x + y * 5) >> 3, y)),
  bark: (x, y, a) => lit(a, 0.78 + 0.32 * noise(x >> 1, (y + x * 3) >> 3)),
  rings(x, y, a, b) {
    const ring = Math.floor(Math.max(Math.abs(x - 7.5), Math.abs(y - 7.5)));
    return ring === 7 ? lit(a, 0.9) : lit(b, ring % 3 === 2 ? 0.86 : 1);
  },
  leaves: (x, y, a) => lit(a, [0.66, 0.85, 1, 1.14][Math.floor(4 * noise(x >> 1, y >> 1, 2))]),
  ore(x, y, a, b) {
    const isVein = VEINS.some(([atX, atY]) => Math.abs(x - atX) + 1.4 * Math.abs(y - atY) < 2.5);
    return isVein ? lit(b, 0.85 + 0.3 * noise(x, y)) : lit(a, rock(x, y));
  },
  crate(x, y, a, b) {
    const isPanel = x > 3 && x < 12 && y > 5 && y < 13;
    return isPanel ? lit(b, speck(x, y, 0.2)) : lit(a, isRim(x, y) ? 0.65 : speck(x, y, 0.14));
  },
  molten: (x, y, a, b) => lit(noise(x >> 2, (y + x) >> 2) > 0.6 ? b : a, speck(x, y, 0.16)),
  water: (x, y, a) => lit(a, 0.94 + 0.14 * noise((x + 2 * y) >> 3, y >> 1), 215),
  glass: (x, y, a) => lit(a, 1, isRim(x, y) || x + y === 10 ? 220 : 45),
  blades: (x, y, a) => (x % 3 !== 1 && y > 6 + 10 * noise(x, 1) ? lit(a, 1.15 - y / 50) : NOTHING),
  stalks: (x, y, a) => (x % 5 > 2 ? lit(a, y % 5 ? 1 : 0.8) : NOTHING),
  flower(x, y, a, b) {
    if (Math.hypot(x - 7.5, y - 7) < 2.3) return lit(b, speck(x, y, 0.2));
    return y > 7 && (x === 7 || (y === 12 && x > 4 && x < 10)) ? lit(a, 1) : NOTHING;
  },
  frame: (x, y, a) => lit(a, 1, isRim(x, y) ? 255 : 0),
};

export class Atlas {
  constructor() {
    this.pixels = new Uint8Array(ATLAS_SIDE * ATLAS_SIDE * 4);
    this.tiles = new Map();
    this.hasChanged = false;
  }

  /** Where a texture such as "ore #7e7e82 #5fe0dc" lies: its left, its top and its side. */
  tile(texture) {
    if (!this.tiles.has(texture) && this.tiles.size < ROW * ROW) this.#paint(texture);
    return this.tiles.get(texture) ?? this.tiles.values().next().value;
  }

  takeChange() {
    const { hasChanged } = this;
    this.hasChanged = false;
    return hasChanged;
  }

  #paint(texture) {
    const [pattern, ...colours] = texture.split(" ");
    const [left, top] = [(this.tiles.size % ROW) * SIDE, Math.floor(this.tiles.size / ROW) * SIDE];
    const pixels = new Uint8ClampedArray(this.pixels.buffer);
    for (let y = 0; y < SIDE; y++) {
      for (let x = 0; x < SIDE; x++) {
        const pixel = PATTERNS[pattern](x, y, ...colours.map(rgb));
        pixels.set(pixel, 4 * ((top + y) * ATLAS_SIDE + left + x));
      }
    }
    const inset = 0.02; // or the edge of a face would show the next tile
    const place = [left + inset, top + inset, SIDE - 2 * inset];
    this.tiles.set(texture, place.map((it) => it / ATLAS_SIDE));
    this.hasChanged = true;
  }
}
