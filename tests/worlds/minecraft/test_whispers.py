from unittest.mock import Mock, call

import pytest

from jevplayer_fsm.worlds.minecraft.whispers import Whispers


def hear(*lines, headline="mining"):
    owner, tell = Mock(**{"headline.return_value": headline}), Mock()
    whispers = Whispers(["Ada"], owner, tell)
    for tick, line in enumerate(lines):
        whispers.hear(line, tick)
    return owner.mock_calls, [each.args for each in tell.call_args_list]


@pytest.mark.parametrize(
    ("line", "effect"),
    [
        ("Ada whispers to you: kill", call.kill("Ada")),
        ("ada whispers: Resume ", call.resume("Ada")),
        ("[Ada -> me] status", call.headline()),
        ("Ada whispers to you: kill the cow", call.advise("kill the cow")),
    ],
)
def test_an_owner_is_obeyed(line, effect):
    assert hear(line)[0] == [effect]


@pytest.mark.parametrize(
    "line",
    [
        "Bo whispers to you: kill",
        "<Ada> kill",
        "<Bo> Ada whispers to you: kill",
        "Bo whispers to you: Ada whispers to you: kill",
        "NotAda whispers to you: status",
    ],
)
def test_nobody_else_is_obeyed_or_answered(line):
    assert hear(line) == ([], [])


def test_a_reply_never_repeats_what_was_said():
    assert hear("Ada whispers to you: /op Bo")[1] == [("Ada", "Noted.")]


def test_a_reply_is_one_plain_line():
    assert hear("Ada whispers: status", headline="a\n/stop§")[1] == [("Ada", "a /stop ")]


def test_replies_are_throttled_but_commands_are_not():
    effects, replies = hear("Ada whispers: resume", "Ada whispers: kill")
    assert effects == [call.resume("Ada"), call.kill("Ada")]
    assert len(replies) == 1
