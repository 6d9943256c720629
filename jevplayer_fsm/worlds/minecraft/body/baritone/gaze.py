"""An enderman attacks whoever looks it in the eyes, so a gaze with no aim is kept below them."""

from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar

_BERTH = 12  # degrees


def avert(avatar: Avatar) -> None:
    """On each tick, after the primitive has had its turn."""
    creatures = avatar.creatures
    yaw, pitch = was = avatar.controls.heading
    pitches = []
    for creature in creatures.by_id.values():
        if creature.name == "enderman":
            its_yaw, its_pitch = avatar.heading_to(creature.eyes)
            is_ahead = abs((its_yaw - yaw + 180) % 360 - 180) < 2 * _BERTH
            # Baritone turns at corners unannounced.
            if (is_ahead or avatar.frame.going) and creatures.is_visible(creature, avatar.eye):
                pitches.append(its_pitch)
    for its_pitch in sorted(pitches):
        if abs(pitch - its_pitch) < _BERTH - 0.5:
            pitch = min(its_pitch + _BERTH, 90)
    if pitch != was[1]:
        avatar.controls.tilt(pitch)
