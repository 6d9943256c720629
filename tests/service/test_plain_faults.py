import pytest

from jevplayer_fsm.service import Client
from jevplayer_fsm.service.link import NoAnswer


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_a_redis_that_is_not_there_is_told_of_in_plain_words(redis_server, host):
    redis_server.stop()
    url = f"redis://{host}:{redis_server.port}"
    async with Client(url) as client:
        with pytest.raises(NoAnswer) as raised:
            await client.players()
    assert str(raised.value) == f"Cannot use Redis at {url}: nothing is listening there."
