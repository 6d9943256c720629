// What the game itself puts in a world, by the names of 1.12.2 to 26.1. Any other block is someone's.

const GROUND = `
  air cave_air void_air water bubble_column lava fire soul_fire bedrock
  stone granite diorite andesite deepslate tuff calcite infested_stone infested_deepslate
  grass_block dirt coarse_dirt rooted_dirt podzol mycelium mud clay gravel
  sand red_sand sandstone red_sandstone terracotta white_terracotta orange_terracotta
  yellow_terracotta brown_terracotta red_terracotta light_gray_terracotta
  snow snow_block powder_snow ice packed_ice blue_ice frosted_ice obsidian magma_block
  dripstone_block pointed_dripstone smooth_basalt amethyst_block budding_amethyst
  amethyst_cluster large_amethyst_bud medium_amethyst_bud small_amethyst_bud
  raw_iron_block raw_copper_block sculk sculk_vein sculk_sensor sculk_catalyst sculk_shrieker
  netherrack soul_sand soul_soil basalt blackstone glowstone crimson_nylium warped_nylium
  nether_gold_ore nether_quartz_ore ancient_debris end_stone
`
const GROWTH = `
  grass short_grass tall_grass fern large_fern dead_bush bush firefly_bush sweet_berry_bush
  short_dry_grass tall_dry_grass leaf_litter pink_petals wildflowers
  dandelion poppy blue_orchid allium azure_bluet red_tulip orange_tulip white_tulip pink_tulip
  oxeye_daisy cornflower lily_of_the_valley sunflower lilac rose_bush peony
  open_eyeblossom closed_eyeblossom cactus cactus_flower sugar_cane bamboo pumpkin melon cocoa
  vine glow_lichen lily_pad seagrass tall_seagrass kelp kelp_plant sea_pickle cobweb bee_nest
  brown_mushroom red_mushroom brown_mushroom_block red_mushroom_block mushroom_stem
  moss_block moss_carpet pale_moss_block pale_moss_carpet pale_hanging_moss creaking_heart
  azalea flowering_azalea hanging_roots spore_blossom cave_vines cave_vines_plant
  big_dripleaf big_dripleaf_stem small_dripleaf
  mangrove_roots muddy_mangrove_roots mangrove_propagule
  crimson_roots warped_roots crimson_fungus warped_fungus nether_sprouts
  weeping_vines weeping_vines_plant twisting_vines twisting_vines_plant chorus_plant chorus_flower
`
const NAMED = new Set(`${GROUND} ${GROWTH} unloaded`.trim().split(/\s+/))
const ORE_OR_CORAL = /_ore$|^(tube|brain|bubble|fire|horn)_coral/
const LEAVES = /_leaves$|^(nether|warped)_wart_block$|^shroomlight$/
const LOG = /^(?!stripped_).*_log$|^(crimson|warped)_stem$/
/** What mineshafts, dungeons, fossils and fortresses are made of, and what lava and water make. */
const IN_RUINS = /^((dark_)?oak_(planks|fence)|rail|(wall_)?torch|(iron_)?chain|(mossy_)?cobblestone|spawner|chest|bone_block|nether_brick(s|_fence|_stairs|_slab)|nether_wart)$|_log$/
/** A wall that holds one of these was built, though it be of dirt. */
const FITTING = /_door$|glass/
const OLD_PERSISTENT = 4 // a bit of the metadata

/**
 * Whether a log is a tree's depends on what is around it.
 * @param {string} name @param {any} block @param {boolean} isLegacy @returns {'natural' | 'leaves' | 'log' | 'made'}
 */
function originOf (name, block, isLegacy) {
  if (LOG.test(name)) return 'log'
  if (isLegacy && name === 'carved_pumpkin') return 'natural' // before 1.13, they grew with a face
  if (!LEAVES.test(name)) return NAMED.has(name) || ORE_OR_CORAL.test(name) ? 'natural' : 'made'
  const isPlaced = isLegacy ? block.metadata & OLD_PERSISTENT : String(block.getProperties().persistent) === 'true'
  return isPlaced ? 'made' : 'leaves'
}

module.exports = { FITTING, IN_RUINS, originOf }
