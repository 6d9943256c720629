"""Orders in any world: how they are read, what outranks them, and the model's part."""

import asyncio

import pytest

from jevplayer_fsm import Answer, InputError, ProviderUnavailable, Run, Settings
from jevplayer_fsm.errors import EventRefused, NotAnOrder
from jevplayer_fsm.player.match import StopRequest
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.player.wording import common_order, plain
from jevplayer_fsm.protocols.orders import Order
from jevplayer_fsm.replay.game import play_again
from tests.charts.editing import edited
from tests.meadow import Farm, Meadow, Scripted, meadow_match
from tests.support import eventually


class Reader(Scripted):
    """Plays at once, and reads when it is given an answer."""

    def __init__(self):
        super().__init__({"walk": 1.0})
        self.answers = asyncio.Queue()
        self.asked = []

    async def interpret(self, text, meanings):
        self.asked.append((text, list(meanings)))
        if isinstance(answer := await self.answers.get(), Exception):
            raise answer
        return Answer(probabilities=answer)


@pytest.fixture
def farm():
    farm = Farm()
    farm.offers = [farm.offer("walk", rating=1), farm.offer("strain")]
    return farm


@pytest.fixture
async def begin(player, folder, farm):
    games = []

    async def begin(provider=None, world=farm, player=player):
        match = meadow_match(player, folder, world, provider, speed=40)
        games.append((player, asyncio.create_task(player.play(match))))
        await eventually(lambda: match.desk)
        return match

    yield begin
    for each, game in games:
        each.stop(StopRequest())
        await game


@pytest.mark.parametrize(
    ("text", "order"),
    [
        *(
            (text, "stop")
            for text in ("Stop!", " STOP. ", "stop stop!!", "\uff53top", "please wait")
        ),
        *((text, "stop") for text in ("Jev, stop following me", "/stop", "stay here, thanks")),
        *((text, "stop") for text in ("stop mining", "no, stop", "don't move")),
        *((text, "play") for text in ("play", "OK, carry on")),
        *((text, "status") for text in ("status?", "Where are you?")),
        ("KILL", "kill"),
        *((text, None) for text in ("kill the cow", "don't stop", "stop protecting", "", "???")),
    ],
)
def test_orders_are_read_as_people_type_them(text, order):
    assert common_order(plain(text)) == order


async def test_stop_holds_the_bot_still_until_play_but_not_against_a_reflex(player, farm, begin):
    match = await begin()
    await eventually(lambda: farm.x)
    assert (await player.order("Stop!", "Ada")).startswith("Stopped.")
    moves = len(farm.moves)
    await asyncio.sleep(0.05)
    assert len(farm.moves) == moves and match.ticker.routine is None

    farm.threaten("wolf")
    player.fire("danger", farm.dangers["wolf"], reflex="wolf")  # this game stands still meanwhile
    await eventually(lambda: not farm.dangers and player.machines.mode == "goal")
    assert set(farm.moves[moves:]) == {"dodge wolf"}
    assert await player.order("resume", "Ada") == "Resumed. Say play, or give an order."

    await player.order("play", "Ada")
    await eventually(lambda: farm.moves[-1] != "dodge wolf")
    assert player.status().order is None


@pytest.mark.parametrize(
    ("text", "outcome", "reply"),
    [("gather", "done", "Two berries."), ("fly", "failed", "I cannot fly: I have no wings.")],
)
async def test_a_task_is_answered_twice_and_then_the_bot_waits(
    player, farm, begin, text, outcome, reply
):
    await begin(Scripted({"strain": 1.0}))
    await eventually(lambda: farm.moves)
    assert await player.order(text, "Ada") == "At once."
    assert player.status().order.outcome == "in_hand"
    await eventually(lambda: farm.moves[-1] == "nap")
    assert (player.status().order.outcome, player.status().order.reply) == (outcome, reply)
    assert farm.told == [("Ada", f"{reply} Say play, or give another order.")]


async def test_an_order_waits_for_a_reflex_and_for_resume(player, farm, begin):
    await begin()
    farm.threaten("wolf", ticks=20)
    await eventually(lambda: player.machines.mode == "reflex")
    await player.order("gather", "Ada")
    await eventually(lambda: farm.berries == 2)
    assert farm.moves.count("dodge wolf") == 20

    await player.order("kill", "Ada")
    assert "I am killed" in await player.order("gather", "Ada")
    await asyncio.sleep(0.05)
    assert farm.berries == 2
    await player.order("resume", "Ada")
    await eventually(lambda: farm.berries == 4)


async def test_a_rule_leaves_the_task_in_hand(player, farm, begin):
    await begin()
    await player.order("stop", "Ada")
    await player.order("rename", "Ada")
    assert (farm.name, player.state_of("orders")) == ("Bramble", "stopped")


async def test_the_order_from_the_last_visit_is_taken_up(player, farm, begin):
    farm.saved = Order("gather", "Ada")
    await begin()
    await eventually(lambda: len(farm.told) == 2)
    assert farm.told[0] == ("Ada", "Carrying on from last time. At once.")
    assert "walk" not in farm.moves


async def test_what_cannot_be_read_is_refused_with_the_reason(player, begin):
    with pytest.raises(EventRefused, match="No game"):
        await player.order("stop", "Ada")
    await begin(world=Meadow())
    assert await player.order("help", "Ada") == "Orders: stop, play, status, kill, resume."
    with pytest.raises(NotAnOrder, match="no order that I know"):
        await player.order("gather", "Ada")
    with pytest.raises(InputError, match="limit is 256"):
        await player.order("stop " * 60, "Ada")
    assert player.state_of("orders") == "free"


async def test_free_text_is_matched_by_one_question_and_the_reply_names_it(player, farm, begin):
    await begin(model := Reader())
    model.answers.put_nowait({"gather": 0.9, "none": 0.1})
    assert await player.order("I'm peckish", "Ada") == 'I take that as "gather". At once.'
    assert model.asked == [("I'm peckish", ["gather", "stop", "play", "status", "none"])]
    assert player.state_of("interpreter") == "ready"
    await eventually(lambda: farm.berries == 2)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ({"none": 1.0}, "sees no order"),
        ({"gather": 0.3, "stop": 0.25, "play": 0.25, "none": 0.2}, 'Do you mean "gather"'),
        ({"kill": 1.0}, "unknown option"),
        (ProviderUnavailable("It is down."), "It is down"),
    ],
)
async def test_an_unsure_or_failed_match_changes_nothing(player, begin, answer, reason):
    await begin(model := Reader())
    model.answers.put_nowait(answer)
    with pytest.raises(NotAnOrder, match=reason):
        await player.order("hm", "Ada")
    assert (player.state_of("orders"), player.machines.mode) == ("free", "goal")
    assert player.state_of("interpreter") == "ready"


@pytest.mark.parametrize("later", ["stop", "kill", "play", "fly"])
async def test_a_late_match_cannot_undo_what_was_said_since(player, farm, begin, later):
    await begin(model := Reader())
    asking = asyncio.create_task(player.order("I'm peckish", "Ada"))
    await eventually(lambda: model.asked)
    model.answers.put_nowait({"gather": 1.0})
    await player.order(later, "Ada")
    assert player.state_of("interpreter") == "ready"
    with pytest.raises(EventRefused, match="dropped"):
        await asking
    assert farm.berries == 0 and getattr(player.status().order, "text", None) != "gather"


@pytest.mark.parametrize("event", ["kill", "spend_cap_reached"])
async def test_a_bot_that_is_killed_or_out_of_money_asks_no_model(player, begin, event):
    await begin(model := Reader())
    model.answers.put_nowait({"gather": 1.0})
    player.fire(event, reason="It is spent.")
    with pytest.raises(NotAnOrder, match="cannot be asked now"):
        await player.order("I'm peckish", "Ada")
    assert model.asked == []


async def test_a_game_with_a_stop_in_it_is_played_again(player, folder, begin):
    match = await begin(world=Meadow())
    for order, ticks in (("stop", 7), ("play", 0), ("stop", 20)):
        await eventually(lambda: match.ticks >= ticks)  # noqa: B023
        await player.order(order, "Ada")
    player.stop(StopRequest())
    await player.finished()
    assert (await play_again(Run(folder), Meadow)).difference is None


@pytest.mark.slow
async def test_an_edited_orders_chart_changes_the_play(tmp_path, farm, begin):
    line = "task_done, source: obeying, dest: "
    chart = edited(tmp_path, "orders", f"{line}waiting", f"{line}free, after: [play_on]")
    player = Player(Settings(statecharts=chart))
    await begin(player=player)
    await player.order("gather", "Ada")
    await eventually(lambda: farm.told and farm.moves[-1] == "walk")
    assert "nap" not in farm.moves


@pytest.mark.slow
async def test_an_order_ends_a_skill_that_the_users_chart_lets_run_on(tmp_path, farm, begin):
    line = "- {trigger: situation_changed, source: performing_action, dest: waiting_for_turn}"
    player = Player(Settings(statecharts=edited(tmp_path, "lifecycle", line, "")))
    await begin(Scripted({"strain": 1.0}), player=player)
    await eventually(lambda: farm.moves)
    await player.order("gather", "Ada")
    await eventually(lambda: farm.berries == 2)


async def test_an_owner_is_told_when_another_takes_the_bot_away(player, farm, begin):
    await begin()
    await player.order("gather", "Ada")
    await player.order("stop", "Bo")
    assert farm.told == [("Ada", 'I have dropped "gather" for an order from Bo.')]


async def test_play_and_the_end_of_a_match_leave_the_bot_free_and_a_rule_keeps_it_so(player, begin):
    await begin()
    for orders in (["play"], ["rename"], ["gather", "play"]):
        for order in orders:
            await player.order(order, "Ada")
        assert player.state_of("orders") == "free"
    await player.order("stop", "Ada")
    player.stop(StopRequest())
    await player.finished()
    assert player.state_of("orders") == "free"
