"""An enderman attacks whoever looks it in the eyes, so a gaze with no aim is kept below them."""

from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar

_BERTH = 12  # degrees


def avert(avatar: Avatar) -> None:
    """On each tick, after the primitive has had its turn.

    Those behind the player count too, since Baritone turns unannounced and a tilt takes a while.
    """
    creatures = avatar.creatures
    pitch = was = avatar.controls.heading[1]
    pitches = (
        avatar.heading_to(each.eyes)[1]
        for each in creatures.by_id.values()
        if each.name == "enderman" and creatures.is_visible(each, avatar.eye)
    )
    for its_pitch in sorted(pitches):
        if abs(pitch - its_pitch) < _BERTH - 0.5:
            pitch = min(its_pitch + _BERTH, 90)
    if pitch != was:
        avatar.controls.tilt(pitch)
