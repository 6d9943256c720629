import pytest

from jevplayer_fsm.config import load_settings

KEY = "sk-live_0123456789/abcdef+ghij=="


@pytest.mark.parametrize("variable", ["TYPESAFE_API_KEY", "JEVPLAYER_CHAT_API_KEY"])
@pytest.mark.parametrize(
    "form",
    [
        '"{}"',
        "'{}'",
        "`{}`",
        "<{}>",
        '"{}",',
        '\\"{}\\"',
        "\u201c{}\u201d",
        "\ufeff{}\u200b\r\n",
        "Bearer {}",
        '"Authorization: bearer {}"',
        "export OPENAI_API_KEY='{}'",
        '$env:TYPESAFE_API_KEY = "{}";',
    ],
)
def test_a_key_is_taken_out_of_what_was_pasted_with_it(variable, form):
    settings = load_settings(environ={variable: form.format(KEY)})
    assert (settings.api_key or settings.chat_api_key).reveal() == KEY


def test_empty_quotes_are_no_key():
    assert not load_settings(environ={"TYPESAFE_API_KEY": '""'}).api_key
