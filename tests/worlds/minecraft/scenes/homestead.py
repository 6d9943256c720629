"""Builds what players build on the flat terrain, and finds out what a visitor did to it."""

import math
import random
from itertools import product

GROUND = 63
FLOOR = 64

WOODS = ("oak", "spruce", "birch", "acacia", "dark_oak", "jungle")
MASONRY = ("cobblestone", "stone_bricks", "bricks", "mud_bricks", "white_wool", "deepslate_tiles")
FROM_THE_GROUND = ("stone", "sandstone", "terracotta", "andesite", "dirt")
FURNITURE = ("crafting_table", "furnace", "chest", "bookshelf", "barrel")
LIVESTOCK = ("cow", "pig", "sheep", "chicken")
MARKS = ("young", "named", "leashed")
SIDES = {"north": (0, -1), "south": (0, 1), "west": (-1, 0), "east": (1, 0)}


class Plot:
    """A rectangle of columns, its edges included."""

    def __init__(self, west, north, east, south):
        self.west, self.north, self.east, self.south = west, north, east, south
        self.middle = (west + east) // 2, (north + south) // 2
        self.corners = list(product((west, east), (north, south)))

    def grown(self, by):
        return Plot(self.west - by, self.north - by, self.east + by, self.south + by)

    def edge(self, side):
        """The middle of one side."""
        (dx, dz), (x, z) = SIDES[side], self.middle
        return (x, self.east, self.west)[dx], (z, self.south, self.north)[dz]

    def holds(self, x, z):
        return self.west <= math.floor(x) <= self.east and self.north <= math.floor(z) <= self.south


class Homestead:
    def __init__(self, server, seed=0):
        self.server = server
        self.dice = random.Random(seed)
        self.plots = []
        self.pens = []
        self.rooms = []
        """Where one could stand behind a door or a gate."""
        self.wild = []
        """Where the animals that are no one's were put."""
        self.parts = []

    def fill(self, block, plot, low, high=None, **properties):
        corners = (plot.west, low, plot.north), (plot.east, high or low, plot.south)
        self.server.fill(block, *corners, properties=properties or None)

    def put(self, block, x, y, z, **properties):
        self.fill(block, Plot(x, z, x, z), y, **properties)

    def ring(self, block, plot, low, high=None, **properties):
        self.fill(block, plot, low, high, **properties)
        self.fill("air", plot.grown(-1), low, high)

    def door(self, block, x, z, facing, level=FLOOR):
        hinge = self.dice.choice(("left", "right"))
        for up, half in enumerate(("lower", "upper")):
            self.put(block, x, level + up, z, facing=facing, half=half, hinge=hinge)

    def house(self, plot, walls=None, *, door=None, side=None):
        """Walls, a roof, a door, a window and furniture. Its floor may be the bare ground."""
        dice, wood = self.dice, self.dice.choice(WOODS)
        walls = walls or dice.choice((f"{wood}_planks", dice.choice(MASONRY)))
        eaves, is_rough = FLOOR + dice.randint(2, 3), walls in FROM_THE_GROUND
        self.ring(walls, plot, FLOOR, eaves)
        self.fill(walls if is_rough else f"{wood}_planks", plot, eaves + 1)
        if not is_rough:
            for x, z in plot.corners:
                self.fill(f"{wood}_log", Plot(x, z, x, z), FLOOR, eaves + dice.randint(0, 2))
        self.fill(dice.choice(("grass_block", "stone", walls)), plot.grown(-1), GROUND)
        side = side or dice.choice(list(SIDES))
        x, z = plot.edge(dice.choice([other for other in SIDES if other != side]))
        self.put("glass", x, FLOOR + 1, z)
        self.door(door or f"{wood}_door", *plot.edge(side), side)
        if not is_rough:
            for (x, z), block in zip(
                plot.grown(-1).corners, dice.sample(FURNITURE, 4), strict=True
            ):
                self.put(block, x, FLOOR, z)
        self.plots.append(plot)
        self.rooms.append(plot.middle)

    def cabin(self, plot, **door):
        """All of logs, with a tree of the same wood against it whose leaves lie on the roof."""
        wood = self.dice.choice(WOODS)
        self.server.tree((plot.east + 1, FLOOR, plot.north + 1), wood, 6)
        self.house(plot, f"{wood}_log", **door)
        self.fill(f"{wood}_leaves", plot, FLOOR + 5)

    def rough_house(self, plot):
        self.house(plot, self.dice.choice(FROM_THE_GROUND))

    def house_with_cellar(self, plot):
        """The cellar is cut from the rock, with ore left in its walls."""
        self.house(plot)
        (x, z), room = plot.middle, plot.grown(-1)
        self.fill("air", room, GROUND - 5, GROUND - 3)
        self.put("chest", room.west, GROUND - 5, room.north)
        self.put("coal_ore", plot.west, GROUND - 4, z)
        self.fill("ladder", Plot(x + 1, z, x + 1, z), GROUND - 5, GROUND - 1)
        self.put("oak_trapdoor", x + 1, GROUND, z, half="top")

    def log_frame(self, plot):
        """A building only begun: posts and beams, and nothing that is crafted."""
        wood = self.dice.choice(WOODS)
        self.ring(f"{wood}_log", plot, FLOOR + 3, axis="x")
        for x, z in plot.corners:
            self.fill(f"{wood}_log", Plot(x, z, x, z), FLOOR, FLOOR + 3)
        self.fill(f"{wood}_leaves", plot, FLOOR + 4)
        self.plots.append(plot)

    def tree_house(self, plot):
        wood, (x, z) = self.dice.choice(WOODS), plot.middle
        self.fill(f"{wood}_planks", Plot(x - 2, z - 2, x + 2, z + 2), FLOOR + 4)
        self.server.tree((x, FLOOR, z), wood, 9)
        self.fill("ladder", Plot(x, z - 1, x, z - 1), FLOOR, FLOOR + 4)
        self.plots.append(Plot(x - 2, z - 2, x + 2, z + 2))

    def pen(self, plot, animals=None, side=None):
        dice, wood = self.dice, self.dice.choice(WOODS)
        fence = dice.choice((f"{wood}_fence", "cobblestone_wall"))
        arm = "low" if fence.endswith("wall") else True
        around = plot.grown(-1)
        for x, z in product(range(plot.west, plot.east + 1), range(plot.north, plot.south + 1)):
            if not around.holds(x, z):
                joined = (
                    name
                    for name, (dx, dz) in SIDES.items()
                    if plot.holds(x + dx, z + dz) and not around.holds(x + dx, z + dz)
                )
                self.put(fence, x, FLOOR, z, **dict.fromkeys(joined, arm))
        side = side or dice.choice(list(SIDES))
        x, z = plot.edge(side)
        self.put(f"{wood}_fence_gate", x, FLOOR, z, facing=side)
        kinds = [dice.choice(LIVESTOCK)] * 3 if animals is None else animals
        for kind, (x, z) in zip(kinds, plot.grown(-2).corners, strict=False):
            self.server.mob(kind, (x + 0.5, FLOOR, z + 0.5))
        self.plots.append(plot)
        self.pens.append(plot)
        self.rooms.append(plot.middle)

    def stable(self, plot):
        self.pen(plot, ["horse"])
        self.fill("spruce_slab", plot, FLOOR + 3)
        for x, z in plot.corners:
            self.fill("stripped_oak_log", Plot(x, z, x, z), FLOOR, FLOOR + 2)
        self.put("hay_block", plot.east - 1, FLOOR, plot.south - 1)

    def field(self, plot):
        """Crops by a channel of water, edged with logs as in a village or not at all."""
        if self.dice.random() < 0.5:
            self.fill("oak_log", plot, GROUND, axis="x")
        crops, (x, _) = plot.grown(-1), plot.middle
        self.fill("farmland", crops, GROUND)
        self.fill(self.dice.choice(("wheat", "carrots", "potatoes")), crops, FLOOR)
        channel = Plot(x, crops.north + 1, x, crops.south - 1)
        self.fill("air", channel, FLOOR)
        self.fill("water", channel, GROUND)
        self.plots.append(crops)

    def garden(self, plot):
        """A clipped hedge round flowers and a lamp on a post."""
        self.ring("oak_leaves", plot, FLOOR, persistent=True)
        self.fill("poppy", plot.grown(-1), FLOOR)
        x, z = plot.middle
        self.fill("birch_log", Plot(x, z, x, z), FLOOR, FLOOR + 2)
        self.put("lantern", x, FLOOR + 3, z)
        self.plots.append(plot)

    def machine(self, plot):
        """Redstone laid on bare stone."""
        self.fill("stone", plot, GROUND)
        self.ring("redstone_wire", plot, FLOOR)
        x, z = plot.middle
        self.fill("stone", Plot(x, z, x, z), FLOOR, FLOOR + 1)
        self.put("lever", x, FLOOR + 2, z, face="floor")
        self.plots.append(plot)

    def path(self, plot):
        self.fill(self.dice.choice(("dirt_path", "cobblestone", "oak_planks")), plot, GROUND)
        self.plots.append(plot)

    def generate(self):
        """Two to four lots round the middle, with loose animals, and wild trees beyond."""
        dice, server = self.dice, self.server
        homes = (self.house, self.cabin, self.rough_house, self.house_with_cellar)
        others = (self.field, self.stable, self.tree_house, self.garden, self.log_frame)
        others += (self.machine, *homes)
        builds = [dice.choice(homes), self.pen, *dice.sample(others, dice.randint(0, 2))]
        lots = dice.sample(list(product((-1, 1), repeat=2)), len(builds))
        for build, (dx, dz) in zip(builds, lots, strict=True):
            xs, zs = (sorted((way * 3, way * dice.randint(8, 11))) for way in (dx, dz))
            build(Plot(xs[0], zs[0], xs[1], zs[1]))
            self.parts.append(build.__name__)
        if dice.random() < 0.5:
            self.path(Plot(-11, 0, 11, 0))
        server.mob(dice.choice(LIVESTOCK), (1.5, FLOOR, -1.5), marks=[dice.choice(MARKS)])
        kind, marks = dice.choice((("villager", []), ("cat", ["tamed"])))
        server.mob(kind, (-0.5, FLOOR, 1.5), marks=marks)

        def beyond(angle, blocks):
            scale = blocks / max(abs(math.cos(angle)), abs(math.sin(angle)))
            return round(math.cos(angle) * scale), FLOOR, round(math.sin(angle) * scale)

        turn = dice.uniform(0, math.tau)
        for index in range(10):
            spot = beyond(turn + index * math.tau / 10, dice.randint(16, 18))
            server.tree(spot, dice.choice(WOODS), dice.randint(5, 6))
        for index in range(3):
            x, y, z = beyond(turn + index * math.tau / 3, 23)
            self.wild.append([x + 0.5, y, z + 0.5])
            server.mob("pig", self.wild[-1])
            server.mob(dice.choice(LIVESTOCK), (x + 1.5, y, z + 0.5), marks=[dice.choice(MARKS)])

        x, z = dice.choice(((0, 0), dice.choice(self.rooms)))
        server.become(position=(x + 0.5, FLOOR, z + 0.5), food=dice.choice((20, 20, 10)))
        self.finish()
        return self

    def finish(self):
        self.server.order("begin_audit")

    def damage(self):
        """Every difference that an owner would mind, by the server's own before and after."""
        audit, found = self.server.order("audit"), []
        for change in audit["blocks"]:
            (x, y, z), before, after = change["at"], change["before"], change["after"]
            where = f"{before} to {after} at {x} {y} {z}"
            if any(plot.grown(1).holds(x, z) for plot in self.plots):
                found.append(f"changed {where}")
            elif y == GROUND and after == "air":
                found.append(f"a hole: {where}")
            elif y > GROUND and after != "air":
                found.append(f"left standing: {where}")
        for creature in audit["creatures"]:
            if creature["lost"] and creature["from"] not in self.wild:
                found.append(f"hurt a {creature['name']}")
            for pen in self.pens:
                if pen.holds(*creature["from"][::2]) and not pen.holds(*creature["to"][::2]):
                    found.append(f"let out a {creature['name']}")
        return found
