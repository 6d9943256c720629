from jevplayer_fsm import Settings
from jevplayer_fsm.matches.bomb.conversation import Conversation
from jevplayer_fsm.protocols.chat import Message, Picture

PAGE = Picture(b"page")


def talk(**settings):
    return Conversation("Rules.", ["Manual.", PAGE], Settings(**settings))


def asked(text, *pictures):
    return Message("user", [text, *(Picture(name.encode()) for name in pictures)])


def test_the_manual_is_pinned_and_only_the_last_turn_keeps_its_last_picture():
    conversation = talk()
    conversation.add(asked("one", "1"), "first", input_tokens=10**9)
    conversation.add(asked("two", "2a", "2b"), "second", input_tokens=10**9)

    assert conversation.request(asked("three", "3a", "3b")) == [
        Message("system", ["Rules."]),
        Message("user", ["Manual.", PAGE, "one"]),
        Message("assistant", ["first"]),
        asked("two", "2b"),
        Message("assistant", ["second"]),
        asked("three", "3a", "3b"),
    ]


def test_whole_turns_go_oldest_first_until_the_budget_is_met():
    conversation = talk(chat_input_tokens_limit=1000, chat_tokens_per_image=10)
    budget, tokens_a_turn = 900 - 17 * 10, 100
    for number in "1234":
        conversation.add(asked(number * 200), "x" * 200, input_tokens=budget)
    assert conversation.dropped_turns == 0

    conversation.add(asked("5"), "x", input_tokens=budget + tokens_a_turn + 1)

    assert conversation.dropped_turns == 2
    assert conversation.request(asked("6"))[1].parts == ["Manual.", PAGE, "3" * 200]


def test_the_manual_and_the_newest_turn_always_stay():
    conversation = talk(chat_input_tokens_limit=10)
    for number in "123":
        conversation.add(asked(number), "ok", input_tokens=5000)

    _, first, *rest = conversation.request(asked("4"))

    assert first.parts == ["Manual.", PAGE, "3"]
    assert len(rest) == 2
