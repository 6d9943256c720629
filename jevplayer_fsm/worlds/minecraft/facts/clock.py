"""The game's time, as people read it."""

_TICKS_PER_HOUR = 1000
_SUNRISE = 6  # the hour of tick 0


def time_of_day(ticks: int) -> str:
    hours, rest = divmod(ticks, _TICKS_PER_HOUR)
    return f"{(hours + _SUNRISE) % 24:02}:{rest * 60 // _TICKS_PER_HOUR:02}"
