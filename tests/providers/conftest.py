import pytest

from jevplayer_fsm.spend import Spend
from tests.providers.chatting import URL


@pytest.fixture
def server(respx_mock):
    return respx_mock.post(f"{URL}/chat/completions")


@pytest.fixture
def spend():
    return Spend(1.0)
