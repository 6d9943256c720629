# Resolves the table of names against the running game, and uses what it has found.

from jevplayer_bridge.game.names import BARITONE, GAME, OPTIONAL, SETTINGS

Class = JavaClass("java.lang.Class")
LOADER = type(JavaClass("net.minescript.common.Minescript")).getClassLoader()
NO_ARGUMENTS = JavaArray(())

found = {}
missing = []
"""Each as what it is needed for, and its name."""
lacks = set()
"""Keys of OPTIONAL, and "moving" if an essential name is missing."""


def resolve(version):
    """A version with no table gets the newest, which may well fit."""
    tables = [GAME[known] for known in GAME if (version + ".").startswith(known + ".")]
    for table in (tables[0] if tables else list(GAME.values())[-1], BARITONE):
        for key in table:
            owner, member = table[key]
            found[key] = find(owner, member)
            if found[key] is None:
                note_missing(purpose_of(key), owner + " " + member)
    if "moving" not in lacks:
        for name in SETTINGS:
            if setting(name) is None:
                note_missing("moving", "Baritone's setting " + name)


def note_missing(purpose, name):
    lacks.add(purpose)
    missing.append((purpose, name))


def purpose_of(key):
    purposes = [purpose for purpose in OPTIONAL if key in OPTIONAL[purpose]]
    return purposes[0] if purposes else "moving"


def find(owner, member):
    try:
        kind = Class.forName(owner, False, LOADER)
        if "(" not in member:
            return kind.getField(member)
        name, listed = member[:-1].split("(")
        wanted = listed.split(", ") if listed else []
        for each in kind.getConstructors() if name == "new" else kind.getMethods():
            if (name == "new" or each.getName() == name) and takes(each, wanted):
                return each
    except Exception:
        return None
    return None


def takes(method, wanted):
    given = [kind.getSimpleName() for kind in method.getParameterTypes()]
    if len(given) != len(wanted):
        return False
    return not [name for at, name in enumerate(wanted) if name not in ("_", given[at])]


def call(key, target, *arguments):
    """The target of a static method is None."""
    return found[key].invoke(target, JavaArray(arguments))


def ask(key, target):
    """`call` with no arguments, and half as dear."""
    return found[key].invoke(target, NO_ARGUMENTS)


def make(key, *arguments):
    return found[key].newInstance(JavaArray(arguments))


def get(key, target):
    return found[key].get(target)


def has(key, target):
    """Whether the member is one of the target's."""
    return found[key].getDeclaringClass().isInstance(target)


def setting(name):
    return get("settings_by_name", call("settings", None)).get(name.lower())
