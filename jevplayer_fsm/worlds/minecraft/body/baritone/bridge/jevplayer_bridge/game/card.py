# The card in the corner of the screen. JevPlayer formats its lines, and this only draws them.

from jevplayer_bridge.game.members import call, found, get, lacks
from system.pyj.minescript import log

Proxy = JavaClass("java.lang.reflect.Proxy")
Class = JavaClass("java.lang.Class")

MARGIN, PADDING, LINE_HEIGHT = 4, 4, 10
# As Java's signed ARGB: black at 56 %, gold and white.
BACKGROUND, TITLE, TEXT = -0x70000000, -0x2AA1, -1


class Card:
    def __init__(self, minecraft, tag):
        self.minecraft = minecraft
        self.lines = []
        self.width = 0
        self.is_shown = True
        self.can_draw = "card" not in lacks
        self.tag = tag
        self.identifier = None

    def attach(self):
        self.font = get("font", self.minecraft)
        element = found["add_to_hud"].getParameterTypes()[1]
        kinds = JavaArray((element,), Class)
        drawer = Proxy.newProxyInstance(element.getClassLoader(), kinds, self.on_frame)
        identifier = call("identifier", None, "jevplayer:card_" + self.tag)
        call("add_to_hud", None, identifier, drawer)
        self.identifier = identifier

    def detach(self):
        self.lines = []
        if self.identifier is not None:
            call("remove_from_hud", None, self.identifier)

    def attempt(self, drawing):
        """An exception in the game's HUD would crash the game."""
        try:
            drawing()
        except Exception as error:
            self.can_draw = False
            log("JevPlayer cannot draw its card, and uses the action bar:", error)

    def toggle(self):
        self.is_shown = not self.is_shown

    def show(self, *lines):
        is_new = lines != self.lines
        self.lines = lines
        if self.can_draw:
            if is_new and lines:
                self.attempt(self.measure)
        elif lines and self.is_shown and "action bar" not in lacks:
            text = call("literal", None, " | ".join(list(lines)))
            call("set_action_bar", get("player", self.minecraft), text)

    def measure(self):
        if self.identifier is None:
            self.attach()
        self.width = max(0, *[call("width", self.font, line) for line in self.lines])

    def on_frame(self, proxy, method, arguments):
        if self.lines and self.is_shown and self.can_draw:
            self.attempt(lambda: self.draw(arguments[0]))

    def draw(self, graphics):
        left = MARGIN + PADDING
        bottom = left + LINE_HEIGHT * len(self.lines) + PADDING - 2
        call("fill", graphics, MARGIN, MARGIN, left + self.width + PADDING, bottom, BACKGROUND)
        for row, line in enumerate(self.lines):
            colour = TEXT if row else TITLE
            call("text", graphics, self.font, line, left, left + LINE_HEIGHT * row, colour, True)
