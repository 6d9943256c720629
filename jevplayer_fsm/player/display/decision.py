"""What the bot is doing, who chose it, and why."""

from jevplayer_fsm.player.display.model import trouble
from jevplayer_fsm.player.status import Choice, OptionRow, Status
from jevplayer_fsm.records.formats import MenuEntry
from jevplayer_fsm.text import words

_AT_REST = {
    "killed": "Killed",
    "dead": "Dead",
    "away": "Disconnected",
    "idle": "Idle",
    "starting": "Starting",
    "ending": "Ending",
    "ended": "Game over",
    "exited": "Exited",
    "lost": "No answer",
}
_NEEDS = {"food": "food and water", "shelter": "shelter and sleep", "milestone": "progress"}


def choice(status: Status, phase: str) -> Choice:
    """Whenever no decision is being carried out, the menu is that of the last one."""
    is_rated = status.provider == "heuristic" or not status.probabilities
    options = _rated(status) if is_rated else _by_probability(status)
    figure = "rating" if is_rated else "probability"
    if phase != "playing" or not status.action:
        is_still = status.states.get("orders") == "stopped"
        action = _AT_REST.get(phase, "Holding still" if is_still else "Waiting")
        return Choice(action=action, figure=figure, options=options)
    decider, reason = _account(status)
    return Choice(
        action=words(status.action),
        decider=decider,
        brief=f"chosen by need; {_wish(status)}" if status.decided_by == "gate" else decider,
        reason=reason,
        # Otherwise it is the confidence in something that is not being done.
        confidence=status.confidence if status.decided_by == "model" else None,
        figure=figure,
        options=options,
        is_current=status.decided_by != "reflex",
    )


def _account(status: Status) -> tuple[str, str]:
    """Who chose, and why."""
    match status.decided_by:
        case "reflex":
            return "a reflex", "An emergency comes before the last decision."
        case "only_option":
            return "the only option", "There was nothing else to choose, so no model was asked."
        case "gate":
            return "gated: chosen by need", f"Chosen by need. {_doubt(status)} {_need(status)}"
        case "fallback":
            cause = trouble(status) or "The model gave no usable answer"
            stand_in = f"the heuristic chose. {_by_rating(status)}" if status.menu else "it waits."
            return "by the fallback", f"{cause}, so {stand_in}"
    if status.provider == "heuristic":
        return "by heuristic", _by_rating(status)
    if status.provider == "random":
        return "by random", "It was picked at random."
    return f"by {status.provider}", _sureness(status)


def _wish(status: Status) -> str:
    if status.model_pick in (None, status.action):
        return "the model was unsure"
    return f"the model wanted {words(str(status.model_pick))}"


def _doubt(status: Status) -> str:
    pick, confidence = status.model_pick or "", status.confidence or 0
    wish = f"The model wanted {words(pick)} ({status.probabilities.get(pick, 0):.0%})"
    if status.threshold is None:
        return f"{wish}, with too little confidence: {confidence:.0%}."
    if confidence >= status.threshold:
        return f"{wish}, but the modes chart gave the choice to the fallback."
    return f"{wish}, but its confidence of {confidence:.0%} is under {status.threshold:.0%}."


def _need(status: Status) -> str:
    if not (taken := _taken(status)):
        return ""
    if taken.need == "spare":
        return "No need was pressing."
    return f"The most pressing need was {_NEEDS.get(taken.need, taken.need)}."


def _sureness(status: Status) -> str:
    if not (status.threshold and status.confidence):
        return ""
    if status.confidence < status.threshold:
        return "The model was unsure, but the modes chart plays its pick."
    return f"The model's pick is played, as its confidence reaches {status.threshold:.0%}."


def _by_rating(status: Status) -> str:
    taken = _taken(status)
    if taken and status.told.get("advice") and any(it.rating > taken.rating for it in status.menu):
        return "It follows the advice."
    return "It has the highest rating."


def _taken(status: Status) -> MenuEntry | None:
    return next((entry for entry in status.menu if entry.name == status.action), None)


def _by_probability(status: Status) -> list[OptionRow]:
    chances = status.probabilities
    ranked = sorted(status.menu, key=lambda it: (-chances.get(it.name, 0), -it.rating, it.name))
    shares = [chances.get(entry.name, 0) for entry in ranked]
    return [_row(status, it, p, f"{p:.0%}") for it, p in zip(ranked, shares, strict=True)]


def _rated(status: Status) -> list[OptionRow]:
    """Ratings have no scale, so a bar shows where one lies between the worst and the best."""
    ranked = sorted(status.menu, key=lambda entry: (-entry.rating, entry.name))
    ratings = [0.0, *(entry.rating for entry in ranked)]
    low, span = min(ratings), (max(ratings) - min(ratings)) or 1
    return [_row(status, it, (it.rating - low) / span, _rating(it.rating)) for it in ranked]


def _rating(rating: float) -> str:
    return f"{rating:.0f}" if abs(rating) >= 100 else f"{rating:.3g}"


def _row(status: Status, entry: MenuEntry, share: float, figure: str) -> OptionRow:
    return OptionRow(
        name=words(entry.name),
        need=entry.need,
        gain=entry.gain,
        cost=entry.cost,
        share=share if 0 <= share <= 1 else 0.0,  # a rating may be infinite
        figure=figure,
        is_taken=entry.name == status.chosen_action,
        is_wanted=status.chosen_action != entry.name == status.model_pick,
    )
