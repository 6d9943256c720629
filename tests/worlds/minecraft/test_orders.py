"""How orders are read. scenes/test_orders.py has them carried out."""

import random
from collections import Counter
from unittest.mock import Mock

import pytest

from jevplayer_fsm.errors import InputError, NotAnOrder, OrderFailed
from jevplayer_fsm.player.wording import plain
from jevplayer_fsm.protocols.orders import Order
from jevplayer_fsm.worlds.minecraft.body.messages import Result
from jevplayer_fsm.worlds.minecraft.facts.amounts import read_amount
from jevplayer_fsm.worlds.minecraft.goals.agenda import Agenda
from jevplayer_fsm.worlds.minecraft.offers.menu import Menu
from jevplayer_fsm.worlds.minecraft.orders.owners import Owners
from jevplayer_fsm.worlds.minecraft.orders.servant import MinecraftServant
from tests.worlds.minecraft.fakes import bot_with, creature, knowledge, show


def serving(carrying=None, owners=("Ada",), **senses):
    bot = bot_with(carrying, **{"players": (creature("ada", 5),)} | senses)
    bot.memory.home = (3, 64, 3)
    agenda, people = Agenda(bot, None), Owners(bot, owners)
    people.update()
    servant = MinecraftServant(bot, agenda, people, Mock(), Mock())
    servant.bot = bot
    servant.options = lambda: servant.narrow(Menu(agenda.offers).options(None))
    servant.menu = lambda: [it.name for it in servant.options()]
    return servant


def read(text, servant=None, by="Ada"):
    return (servant or serving({"iron_ingot": 5, "dirt": 9})).read(Order(plain(text), by))


READINGS = {
    "come": ["come here", "Come!", "come to me please", "get over here", "go to me"],
    "follow": ["follow me", "Follow", "come with me"],
    "go home": ["go home", "Go back home.", "come home", "home"],
    "set home": ["set home", "/sethome", "set home here"],
    "go to -25 64 -25": [
        *("go to -25 64 -25", "goto -25, 64, -25", "go to (-25,64,-25)", "go -25 64 -25"),
        *("go to x=-25 y=64 z=-25", "go to X: -24.5 / 64.00000 / -24.7", "go to x-25 y64 z-25"),
        "go to \N{MINUS SIGN}25 64 \N{EN DASH}25",
    ],
    "go to 100 -7": ["walk to 100 -7"],
    "get 24 stick": ["get 24 sticks", "Get 24x Stick", "get sticks x24", "make two dozen sticks"],
    "get 32 iron ingot": [
        *("get 32 iron", "get 32 iron_ingot", "get 32 minecraft:iron_ingot"),
        *("can you get half a stack of iron?", "mine 32 iron ingots", "get iron 32"),
    ],
    "go to 100 64 20": ["go to x=100 z=20 y=64"],
    "get 24 torch": ["get twenty-four torches", "get twenty four torches"],
    "get 4 stick": ["get a few sticks"],
    "get 120 stick": ["get a hundred and twenty sticks"],
    "get 15 iron ingot": ["get ten more iron"],
    "get 5 diamond": ["mine 5 diamond ore"],
    "get 5 planks": ["get 5 wood planks"],
    "get 128 cobblestone": ["get 2 stacks of cobble"],
    "get 1000 dirt": ["get 1,000 dirt"],
    "get 1 torch": ["get a torch", "craft torches"],
    "get 1 wooden pickaxe": ["make a wood pick"],
    "get 1 golden sword": ["get gold sword"],
    "get 8 wood": ["get some wood"],
    "get 3 oak planks": ["get 3 oak planks", "get 3 oak plank"],
    "get 2 glass": ["get 2 glass"],
    "get 2 bookshelf": ["get 2 bookshelves"],
    "get 2 beef": ["get 2 raw beef"],
    "give 5 iron ingot": ["give iron", "give me all your iron", "Give me the iron, please"],
    "give 2 torch": ["bring me 2 torches", "get me 2 torches"],
    "store": ["store", "store everything", "stash your stuff in the chest"],
    "store 3 iron ingot": ["store 3 iron", "store 3 iron in chest"],
    "protect": ["protect", "Protect this place!", "protect here 40"],
}


@pytest.mark.parametrize(("order", "texts"), READINGS.items(), ids=READINGS)
def test_an_order_is_read_as_people_type_it_and_again_as_it_is_saved(order, texts):
    assert {text: read(text).order.text for text in (*texts, order)} == dict.fromkeys(
        (*texts, order), order
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("get 0 sticks", "from 1 to 1024"),
        ("get -3 sticks", "from 1 to 1024"),
        ("get 2.5 sticks", "whole number"),
        (f"get {'9' * 240} sticks", "from 1 to 1024"),
        ("get 5", "which item"),
        ("get 3 stiks", "Do you mean stick"),
        ("get bedrock", "cannot yield bedrock"),
        ("get blaze powder", "blaze rod, from another dimension"),
        ("go to 1", "three numbers"),
        ("go to ~ ~ ~10", "three numbers"),
        ("go to 10 -200 64", "height"),
        (f"go to {'9' * 200} 64 0", "too far"),
        ("protect 5000", "from 1 to 128"),
        ("unprotect", "No order protects"),
        ("store diamonds", "I carry none"),
    ],
)
def test_an_order_that_cannot_be_done_gets_the_reason_at_once(text, reason):
    with pytest.raises(InputError, match=reason):
        read(text)


@pytest.mark.parametrize("text", ["get out of here", "go to bed", "make it brighter"])
def test_what_only_begins_like_an_order_is_left_for_the_model(text):
    with pytest.raises(NotAnOrder):
        read(text)


@pytest.mark.parametrize("text", ["come", "follow", "protect"])
def test_an_owner_who_is_out_of_sight_is_told_so(text):
    with pytest.raises(InputError, match="cannot see you"):
        read(text, serving(players=(creature("Mallory", 2),)))


def test_from_outside_the_game_an_order_is_the_nearest_owners():
    assert read("come", by="redis").reply == "Coming."
    assert read("set home", by="redis").reply == "Home is at 0 64 0."
    with pytest.raises(InputError, match="under owners"):
        read("come", serving(owners=()), by="redis")


def test_no_text_raises_anything_but_a_clear_error_or_is_repeated():
    dice, servant = random.Random(1), serving({"dirt": 3})
    pieces = "get give go to store protect me a of stack half x 0 -1 7 1e9 ٣ ² . / § iron zebra"
    for _ in range(500):
        text = " ".join(dice.choices(pieces.split(), k=dice.randint(1, 5)))
        try:
            reply = getattr(read(text, servant), "reply", "")
        except InputError as error:
            reply = str(error)
        assert "zebra" not in reply


@pytest.mark.parametrize("version", ["1.12.2", "1.21.4"])
def test_every_item_is_read_by_its_own_name(version):
    known = knowledge(version)
    misread = [it for it in known.items if it not in read_amount(known, plain(f"2 {it}")).items]
    assert misread == []


def test_under_an_order_the_menu_holds_only_it_and_what_keeps_the_bot_alive():
    servant = serving({"stone_sword": 1, "dirt": 20}, animals=(creature("cow", 4),))
    assert {"explore", "hunt"} <= set(servant.menu())
    read("come", servant).begin()
    assert sorted(servant.menu()) == ["come", "hold"]
    servant.stand_by(None)
    assert servant.menu() == ["hold"]

    servant = serving({"stone_sword": 1}, monsters=(creature("zombie", 6),))
    read("come", servant).begin()
    assert "fight" in servant.menu()


def test_a_waiting_bot_hunts_only_when_it_starves():
    for food, menu in ((10, ["hold"]), (3, ["hold", "hunt"])):
        servant = serving({"stone_sword": 1}, food=food, animals=(creature("cow", 4),))
        servant.stand_by(None)
        assert sorted(servant.menu()) == menu


def test_a_trip_is_given_up_in_another_dimension():
    task = read("go home", servant := serving())
    task.begin()
    show(servant.bot, dimension="the_nether", feet=(3, 64, 3))
    with pytest.raises(OrderFailed, match="another dimension"):
        task.result()


def give_away(servant, task, carrying):
    """Run the action `give` beside the owner. Returns what was thrown, and the task's result."""
    bot, thrown = show(servant.bot, carrying), []
    assert task.result() is None
    for _ in next(it for it in servant.options() if it.name == "give").skill():
        if bot.is_busy:
            request = bot.send.call_args.args[0]
            thrown.append((request.primitive.item, request.primitive.count))
            carrying = Counter(carrying) - Counter(dict(thrown[-1:]))
            bot.answered(Result(request.id))
        show(bot, carrying)
    return thrown, task.result()


def test_what_is_used_up_on_the_way_is_not_claimed_as_given():
    servant = serving({"cobblestone": 32}, players=(creature("ada", 2.5),))
    (task := read("give 32 cobblestone", servant)).begin()
    task.result()
    assert give_away(servant, task, {"cobblestone": 12}) == ([("cobblestone", 12)], None)
    done = "Here you are: 32 cobblestone."
    assert give_away(servant, task, {"cobblestone": 25}) == ([("cobblestone", 20)], done)


def test_of_several_kinds_the_least_precious_is_given_and_armour_is_not_put_on():
    pack = {"diamond_pickaxe": 1, "stone_pickaxe": 1, "iron_helmet": 1}
    servant = serving(pack, players=(creature("ada", 2.5),))
    (task := read("give me a pickaxe", servant)).begin()
    assert "wear_armour" not in servant.menu()
    assert give_away(servant, task, pack)[0] == [("stone_pickaxe", 1)]


def test_a_search_that_yields_nothing_is_given_up():
    task = read("get 3 logs", serving())
    task.begin()
    with pytest.raises(OrderFailed, match="in 5 minutes I have not got 3 logs"):
        for _ in range(6 * 60 * 20):
            assert task.result() is None


def test_the_model_chooses_among_staples_and_what_the_text_names():
    servant = serving()
    assert servant.meanings(Order("we need light in here", "Ada"))["give 16 torch"].endswith(
        "light"
    )
    offered = servant.meanings(Order("I could use 3 iron swords", "Ada"))
    assert "give 3 iron sword" in offered
    assert all(read(order).order.text == order for order in offered)
    assert "get 16 torch" in serving(owners=()).meanings(Order("it is dark", "web"))


@pytest.mark.parametrize("until", ["32 iron_ingot", "32 iron", "iron_ingot:32", "iron_ingot x32"])
def test_until_takes_an_amount(until):
    for carried, is_met in ((31, False), (32, True)):
        agenda = Agenda(bot_with({"iron_ingot": carried}), until)
        agenda.update()
        assert (until in agenda.met, agenda.current.name == until) == (is_met, not is_met)
