// How each block looks, by its name. The first pattern that fits wins, so any version has a look.

/** Bark, timber and leaves. */
const WOODS = {
  spruce: ["#4a3620", "#86653c", "#3a6247"],
  birch: ["#d9d6cc", "#d2bf85", "#6f9c4a"],
  jungle: ["#5f4c22", "#ad7d55", "#3c9a2c"],
  acacia: ["#6f685d", "#b5633a", "#76922f"],
  dark_oak: ["#40311c", "#54381d", "#35702a"],
  pale_oak: ["#665e59", "#e6dcd8", "#99a393"],
  mangrove: ["#574429", "#7d3a35", "#55872e"],
  cherry: ["#42272f", "#e3b5ad", "#eeb0cd"],
  crimson: ["#62202c", "#70384f", "#8c1414"],
  warped: ["#3b3f55", "#2f716c", "#17827f"],
  oak: ["#715734", "#b08e58", "#488a35"],
};
const DYES = {
  light_blue: "#4fb0dc", light_gray: "#9a9a94", white: "#e9ebeb", orange: "#e57c22",
  magenta: "#bb4cb4", yellow: "#f3c832", lime: "#78b926", pink: "#ec93b0", gray: "#464c50",
  cyan: "#1c8c94", purple: "#7e32ad", blue: "#3a43a2", brown: "#764c2c", green: "#587221",
  red: "#a62d28", black: "#1c1d21",
};
const ORES = {
  coal: "#232326", iron: "#e0b391", copper: "#e07d4f", gold: "#fbd83f", redstone: "#e81f1f",
  lapis: "#2852c9", diamond: "#62f0e6", emerald: "#27d965", quartz: "#efe8e0",
};
const [STONE, EARTH, GRASS] = ["#85868a", "#8b6544", "#6fae4b"];
const ROCKS = { deepslate: "#55565e", nether: "#77302f" };
const CUBE = [[0, 0, 0, 1, 1, 1]];
const POOL = [[0, 0, 0, 1, 0.88, 1]];
const TORCH = [[0.44, 0, 0.44, 0.56, 0.62, 0.56]];

const named = (table, name) => Object.entries(table).find(([key]) => name.includes(key))?.[1];
const wood = (name) => named(WOODS, name) ?? WOODS.oak;
const rock = (name) => named(ROCKS, name) ?? STONE;
const log = ([bark, timber]) => ({ side: `bark ${bark}`, top: `rings ${bark} ${timber}` });
const turf = (soil, growth) => ({ side: `turf ${soil} ${growth}`, top: `soft ${growth}` });

/** A texture for all faces, or `side` and `top`, with any of `isClear`, `glows` and `boxes`. */
const LOOKS = [
  [/^(water|bubble_column|kelp|.*seagrass)/, { side: "water #3d78d8", isClear: true, boxes: POOL }],
  [/^lava$/, { side: "molten #ec6416 #ffb534", glows: true, boxes: POOL }],
  [/^magma_block$/, { side: "molten #62261c #e8721f", glows: true }],
  [/^nether_portal$/, { side: "water #9a3cf0", isClear: true, glows: true, boxes: CUBE }],
  [/torch$/, { side: "turf #7a5a30 #ffe07a", top: "flat #fff0b0", glows: true, boxes: TORCH }],
  [/fire$/, { side: "blades #ff9426", glows: true }],
  [/glowstone|shroomlight|lantern|froglight/, { side: "molten #e0a850 #fff0b8", glows: true }],
  [/_ore$/, (name) => `ore ${rock(name)} ${named(ORES, name) ?? "#c9b04a"}`],
  [/^grass_block$/, turf(EARTH, GRASS)],
  [/^(podzol|mycelium|dirt_path|grass_path|farmland)$/, turf(EARTH, "#7a5c38")],
  [/nylium/, (name) => turf(ROCKS.nether, wood(name)[2])],
  [/leaves|wart_block|azalea$/, (name) => `leaves ${wood(name.replace("nether", "crimson"))[2]}`],
  [/_(log|wood|hyphae)$|(crimson|warped)_stem/, (name) => log(wood(name))],
  [/^crafting_table$/, { side: "crate #b08e58 #6b4a26", top: "rings #5a3d1e #c29a5c" }],
  [/furnace|smoker|dispenser|dropper/, { side: `crate ${STONE} #26262a`, top: `cobble ${STONE}` }],
  [/chest$|barrel|bookshelf/, { side: "crate #a8762f #7d5420", top: "planks #a8762f" }],
  [/glass|^ice$/, (name) => ({ side: `glass ${named(DYES, name) ?? "#cfe8f5"}`, isClear: true })],
  [/ice$/, "soft #9cc0f2"],
  [/^snow$/, { side: "soft #f2f6f8", boxes: [[0, 0, 0, 1, 0.125, 1]] }],
  [/snow/, "soft #f2f6f8"],
  [/tulip|poppy|rose|peony|mushroom$/, "flower #4c8a34 #d8383a"],
  [/dandelion|sunflower|daisy|bluet|valley/, "flower #4c8a34 #f6dc52"],
  [/orchid|cornflower|allium|lilac/, "flower #4c8a34 #7f8cf0"],
  [/sugar_cane|bamboo$|vine/, "stalks #7dba56"],
  [/dead_bush|dry_grass|wheat/, "blades #b3974c"],
  [/cobweb/, "blades #e4e8ea"],
  [/cactus|melon|moss_|lily_pad/, "bark #5c9637"],
  [/pumpkin|hay_block/, "bark #d98e24"],
  [/^red_sand/, "soft #c06c2c"],
  [/soul_s/, "grit #574334"],
  [/sandstone/, "rock #d9cc9a"],
  [/sand$/, "soft #e0d3a2"],
  [/gravel/, "grit #8a8381"],
  [/dirt|mud/, `grit ${EARTH}`],
  [/terracotta/, (name) => `soft ${/red|orange|brown/.test(name) ? "#9a4f2c" : "#ad7a5a"}`],
  [/wool|carpet|concrete|_bed$|shulker|mushroom/, (name) => `soft ${named(DYES, name) ?? DYES.white}`],
  [/nether_brick/, "bricks #3a1c22"],
  [/stone_brick|slate_(brick|tile)/, (name) => `bricks ${rock(name)}`],
  [/brick/, "bricks #a15a48"],
  [/cobble/, (name) => `cobble ${name.includes("mossy") ? "#74866a" : rock(name)}`],
  [/planks|door|fence|ladder|(oak|spruce|birch|acacia)_s[lt]a/, (name) => `planks ${wood(name)[1]}`],
  [/obsidian|bedrock|blackstone|sculk/, "grit #2a2438"],
  [/netherrack/, `grit ${ROCKS.nether}`],
  [/granite|dripstone/, "grit #9c7060"],
  [/diorite|calcite|quartz|bone|iron_/, "grit #c8c8c9"],
  [/andesite|clay/, "soft #92969c"],
  [/end_stone/, "grit #dcdfa3"],
  [/deepslate|tuff|basalt/, `rock ${ROCKS.deepslate}`],
  [/_block$/, (name) => `soft ${named(ORES, name) ?? STONE}`],
];

/** `boxes` is the block's shape in the game. One with none is a plant, and is drawn as a cross. */
export function lookOf({ name, boxes }) {
  const rule = LOOKS.find(([pattern]) => pattern.test(name))?.[1];
  const found = typeof rule === "function" ? rule(name) : rule;
  const usual = boxes.length ? `rock ${STONE}` : "blades #64a445";
  const look = { boxes, ...(typeof found === "object" ? found : { side: found ?? usual }) };
  const isClear = look.isClear || !look.boxes.length;
  const isFull = `${look.boxes}` === `${CUBE}` && !isClear;
  return { ...look, top: look.top ?? look.side, isClear, isFull };
}
