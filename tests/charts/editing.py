from jevplayer_fsm.charts.loader import SHIPPED


def edited(folder, name, *changes):
    """Save a shipped chart with some texts replaced: old, new, old, new. Returns its path."""
    text = (SHIPPED / f"{name}.yaml").read_text()
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    path = folder / f"{name}.yaml"
    path.write_text(text)
    return path
