import json
import random

import pytest

from jevplayer_fsm import Settings
from jevplayer_fsm.matches.bomb import prompts
from jevplayer_fsm.matches.bomb.answers import read_answer
from jevplayer_fsm.matches.bomb.experiment import PlayerProtocol
from jevplayer_fsm.matches.bomb.moves import DO_NOTHING, AllowedMoves
from jevplayer_fsm.protocols.chat import Reply
from tests.matches.bomb.models import answer, click, say

FLIP = '{"result": {"kind": "interact_game", "data": {"action": "flip"}}}'
THOUGHT, ACTION = "<thought>Hm.</thought>", f"<action>{FLIP}</action>"
BY_PIXEL = Settings(interaction_location_method="coordinates")


def seat(**protocol):
    usual = {"role": "defuser", "is_playing_alone": False, "include_manual": False}
    return PlayerProtocol(communication_style="sync", **usual | protocol)


def read(text, settings=None, ending="complete", **protocol):
    rules = AllowedMoves(seat(**protocol), settings or Settings(), {"A": (0.25, 0.75)})
    return read_answer(Reply(text=text, ending=ending), rules)


@pytest.mark.parametrize(
    ("name", "on_the_wire", "is_aimed"),
    [
        ("rotate_left", "left", False),
        ("rotate_right", "right", False),
        ("roll_up", "up", False),
        ("roll_down", "down", False),
        ("flip", "flip", False),
        ("zoom_out", "out", False),
        ("release", "release", False),
        ("click_release", "click", True),
        ("hold", "hold", True),
    ],
)
def test_each_action_goes_to_the_game_under_its_own_name(name, on_the_wire, is_aimed):
    move, labels, thoughts = read(answer("interact_game", action=name, location=" a"))

    location = {"x_pos": 0.25, "y_pos": 0.75} if is_aimed else None
    assert move.game_action == {"action": on_the_wire, "location": location}
    assert (labels, thoughts) == ([], "Let me see.")


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (f"```xml\n{THOUGHT}\n<action>\n```json\n{FLIP}\n```\n</action>\n```", []),
        (
            THOUGHT + "<action>{result: {'kind': 'interact_game', data: {action: 'flip',</action>",
            [],
        ),
        (f"<think>Hm.</think>{ACTION}", []),
        (f"<thought>Not {FLIP.replace('flip', 'hold')}</thought>{ACTION}", []),
        (THOUGHT + ACTION + ACTION.replace("flip", "release"), ["multiple_actions_present"]),
        (ACTION, ["reasoning_absent"]),
        (THOUGHT + THOUGHT + ACTION, ["reasoning_split_across_blocks"]),
        (f"{THOUGHT} So: {ACTION}", ["reasoning_mixed_with_untagged_text"]),
        (ACTION + THOUGHT, ["action_placed_before_reasoning"]),
        (f"{THOUGHT}{ACTION} Good luck!", ["content_after_action_complete"]),
        (f"{THOUGHT}<action>{FLIP}", ["malformed_tag_structure"]),
        (f"<thought>Hm.{ACTION}", ["malformed_tag_structure"]),
        (f"I will flip it: {FLIP}", ["reasoning_absent", "malformed_tag_structure"]),
    ],
)
def test_a_fault_of_form_is_labelled_and_the_action_stands(text, labels):
    move, found, _ = read(text)

    assert (move.name, found) == ("flip", labels)
    assert len(prompts.corrections(labels)) == len(labels)


def test_an_inner_monologue_needs_no_tags():
    move, labels, _ = read(f"```json\n{FLIP}\n```", Settings(thinking_method="inner-monologue"))

    assert (move.name, labels) == ("flip", [])


@pytest.mark.parametrize(
    ("text", "terms", "label"),
    [
        ("", {}, "action_not_present"),
        (f"{THOUGHT}<action></action>", {}, "action_not_present"),
        (f"<think>Perhaps {ACTION}", {"ending": "out_of_tokens"}, "max_output_tokens_exceeded"),
        ("<action>flip it</action>", {}, "action_parsing_failed"),
        ("<action>" + "[" * 5000, {}, "action_parsing_failed"),
        (answer("sing"), {}, "action_parsing_failed"),
        (answer("interact_game", action="shake"), {}, "action_parsing_failed"),
        (answer("interact_game", action="magic"), {}, "action_parsing_failed"),
        (answer("perform_magic", action="magic"), {}, "action_parsing_failed"),
        (click(None), {}, "action_parsing_failed"),
        (say(" "), {}, "action_parsing_failed"),
        (say("x" * 17_000), {}, "action_parsing_failed"),
        (say("Hello."), {"is_playing_alone": True}, "action_parsing_failed"),
        (ACTION, {"role": "expert"}, "action_parsing_failed"),
        (click("B"), {}, "invalid_som_location"),
        (click({"x": 1, "y": 1}), {}, "invalid_som_location"),
        (click("A"), {"settings": BY_PIXEL}, "action_parsing_failed"),
        (click({"x": 640, "y": 0}), {"settings": BY_PIXEL}, "out_of_bounds_coordinate"),
        (click({"x": 0, "y": -1}), {"settings": BY_PIXEL}, "out_of_bounds_coordinate"),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_an_unusable_answer_does_nothing_and_has_a_correction(text, terms, label):
    move, labels, _ = read(text, **terms)

    assert (move, labels) == (DO_NOTHING, [label])
    assert prompts.corrections(labels)


@pytest.mark.parametrize("action", ["magic", "lottery"])
def test_a_baseline_action_needs_the_protocols_leave(action):
    allowed = {f"allow_{action}_actions": True}

    move, _, _ = read(answer(f"perform_{action}", action=action), **allowed)

    assert move.game_action == {"action": action, "location": None}
    assert action in prompts.instructions(seat(**allowed), Settings())
    assert action not in prompts.instructions(seat(), Settings())


@pytest.mark.parametrize(
    "message",
    [
        'It says "DETONATE", in red: {1, 2}.',
        "Line one.\nLine two \\ ☆ Ѭ 😀",
        "Use <thought> tags? ```no```",
    ],
)
def test_a_message_arrives_word_for_word(message):
    assert read(say(message)).move.message == message


def test_every_example_in_the_instructions_is_accepted():
    terms = {"allow_magic_actions": True, "allow_lottery_actions": True}
    lines = prompts.instructions(seat(**terms), Settings()).splitlines()
    examples = [line.split(" (")[0] for line in lines if line.startswith('{"result"')]

    assert len(examples) == 9
    for example in examples:
        valid = json.dumps(json.loads(example.replace("LOCATION", '"A"')))
        assert read(f"{THOUGHT}<action>{valid}</action>", **terms).labels == []


def test_any_text_is_read_without_an_error():
    chance = random.Random(4)
    scraps = [*'{}[]":,\\', "<action>", "</action>", "<think>", "\\ud800", "1e999", "null", "```"]
    usable = 0
    for _ in range(1500):
        text = chance.choice([click("A"), say("Hello."), click({"x": 1, "y": 2})])
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(scraps) + text[at + chance.randrange(4) :]
        move, labels, _ = read(text, chance.choice([None, BY_PIXEL]))
        json.dumps(move.output, ensure_ascii=False, allow_nan=False).encode()
        assert labels or move != DO_NOTHING
        usable += move != DO_NOTHING
    assert usable > 100
