// How the bot and each creature look: a few boxes, and four colours.

import { rgb } from "./scene-textures.js";

const [HEAD, TRUNK, LEGS, EYES] = [0, 1, 2, 3];

/** A part is a box in shares of the figure's width and height, its colour, and which way it swings. */
const pair = ([x0, y0, z0, x1, y1, z1], colour, swing) => [
  [[x0, y0, z0, x1, y1, z1], colour, swing],
  [[-x1, y0, z0, -x0, y1, z1], colour, -swing],
];
const eyes = (low, front) => pair([0.08, low, front - 0.02, 0.24, low + 0.045, front], EYES, 0);
const FACE = [[[-0.4, 0.74, -0.4, 0.4, 1, 0.4], HEAD, 0], ...eyes(0.85, -0.4)];

const SHAPES = {
  upright: [
    ...FACE,
    [[-0.42, 0.38, -0.22, 0.42, 0.74, 0.22], TRUNK, 0],
    ...pair([0.02, 0, -0.2, 0.4, 0.38, 0.2], LEGS, 1),
    ...pair([0.44, 0.38, -0.17, 0.76, 0.73, 0.17], HEAD, -1),
  ],
  post: [
    ...FACE,
    [[-0.36, 0.2, -0.22, 0.36, 0.74, 0.22], TRUNK, 0],
    ...[-0.6, 0.22].flatMap((z) => pair([0.02, 0, z, 0.4, 0.22, z + 0.38], LEGS, z)),
  ],
  beast: [
    [[-0.36, 0.38, -0.55, 0.36, 0.85, 0.6], TRUNK, 0],
    [[-0.26, 0.6, -0.92, 0.26, 1, -0.5], HEAD, 0],
    ...eyes(0.83, -0.92),
    ...[-0.5, 0.32].flatMap((z) => pair([0.1, 0, z, 0.33, 0.4, z + 0.23], LEGS, z)),
  ],
  lump: [[[-0.5, 0.1, -0.5, 0.5, 1, 0.5], HEAD, 0]],
};

const KINDS = [
  [/^the bot$/, "upright #e9eef6 #3ddc97 #2b3648"],
  [/^player$/, "upright #d9a982 #5cb3ff #39456b"],
  [/piglin|pigman/, "upright #e6a08e #7a5636 #4a3626"],
  [/zombie$|zombie_v|husk|drowned/, "upright #5d8f4a #4a6d78 #40405e"],
  [/^wither_sk|enderman|warden/, "upright #1d1c22 #26252c #1d1c22 #d070ff"],
  [/skeleton$|stray|bogged|parched/, "upright #d4d4d0 #b4b4b0 #c4c4c0"],
  [/trader$|witch|illager|vindicator|evoker|golem/, "upright #c49a7c #6b4f3c #4a3728"],
  [/^creeper$/, "post #62b857 #4fa046 #3c7d36"],
  [/^blaze$/, "post #ffcf40 #f08c1c #f6aa2a"],
  [/^pig$|hoglin/, "beast #f2b0ac #eba09e #d48d8b"],
  [/^sheep$|goat|polar|wolf/, "beast #c9ab93 #eceae6 #b9a08b"],
  [/^chicken$|rabbit/, "beast #f6f4ee #e9e6de #e0b040"],
  [/spider/, "beast #2e2826 #3a322e #221e1c #ff3030"],
  [/slime/, "lump #78c463"],
  [/squid|cod|salmon|fish|dolphin|guardian/, "lump #3f5f7e"],
  [/^item$/, "lump #ffe9a8"],
  [/ghast/, "lump #f0f0f0"],
  [/./, "beast #7a5d45 #5e4634 #4a3728"],
];

/** Each is a box, its colour and its swing. */
export function partsOf(name) {
  const [shape, ...colours] = KINDS.find(([kind]) => kind.test(name))[1].split(" ");
  const tint = (index) => rgb(colours[index] ?? "#15151a").map((it) => it / 255);
  return SHAPES[shape].map(([box, colour, swing]) => [box, tint(colour), Math.sign(swing)]);
}
