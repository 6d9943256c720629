"""How the heuristic rates each kind of offer. It takes the highest.

From 80 an offer saves the bot's life. From 60 it is upkeep that should not wait. 50 is the plan's
next step, and a little more is a chance worth a short detour. Under 40 it is there for a model to
pick, or for when nothing else is.
"""

# Life
RECOVER_TROPHIES = 89  # with empty hands, another death costs less than running from monsters
ARM_ABROAD = 89  # without its gear, the bot neither wins a fight there nor gets away
SHELTER_TO_HEAL = 88
CLEAR_SHOT = 86
WINNABLE_FIGHT = 85
TAKE_COVER = 84
NEEDED_FLIGHT = 82

# Upkeep
EAT_TO_HEAL = 78
WEAR_ARMOUR = 74
EAT = 72
SHELTER_FROM_MONSTERS = 70
SLEEP = 68
TAKE_LOOT = 67
REST_TO_HEAL = 66
MAKE_ROOM = 65
HUNT_WHEN_HUNGRY = 64
RECOVER_ABROAD = 63
COOK_WHEN_HUNGRY = 62
KEEP_TROPHIES = 61.5
TURN_BACK = 61
CROSS_PORTAL = 60

# Progress
EMPTY_FURNACE = 58
RECOVER_ITEMS = 57
STATION_STEP = 56  # above FETCH_STATION, so that a table or furnace that stands is used first
FETCH_STATION = 55
HANDY_PREY = 54
HANDY_ORE = 53
SMELT_ON_THE_WAY = 52
QUICK_STEP = 52
HANDY_LOGS = 51
DROP_OLD_ARMOUR = 51
LIGHT_THE_WAY = 51
NEXT_STEP = 50

# Second best
ORE_MEANWHILE = 47
SEARCH_MEANWHILE = 46
WAIT_FOR_FURNACE = 45
WAIT_FOR_MORNING = 40
MINE_BY_NIGHT = 30
OUTDOORS_BY_NIGHT = 25  # the most that work in the open gets then
AWAY_FROM_FURNACE = 25  # the same, for work that would leave a furnace burning
HEAL_IN_THE_OPEN = 20
RECOVER_BY_NIGHT = 20

# Progress by another way than the plan's
OTHER_STEP = 18
OTHER_GOAL = 17
FOR_LATER = 16

# No progress
SPARE_FOOD = 15
SPARE_COOKING = 14
MINE_ON = 13
EXPLORE = 12
SPARE_LOGS = 11
START_A_MINE = 10
UNWISE_FIGHT = 10
SPARE_STONE = 9
NEEDLESS_FLIGHT = 8
NEEDLESS_SHELTER = 6
NEEDLESS_MEAL = 5
NEEDLESS_TORCH = 4
EARLY_RETURN = 3.5
NEEDLESS_PORTAL = 3
WANDER_OFF = 2
DO_NOTHING = 1
EARLY_CLIMB = 0.5

CAVE = 0.5
"""Added to a search for ore that follows a cave, so that it goes before the tunnel."""
WORK_IN_HAND = 7
"""Added to what is running, so that it is not dropped for the next step or a detour."""
