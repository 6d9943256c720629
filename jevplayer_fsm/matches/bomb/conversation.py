"""What the model is shown of the match so far."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from jevplayer_fsm.matches.bomb.experiment import MAX_FRAMES
from jevplayer_fsm.protocols.chat import Message, Picture
from jevplayer_fsm.settings import Settings

USABLE_SHARE = 0.9
MAX_TURNS = 2000
"""Far more than a match has. It bounds the memory when no token limit is set."""


class _Exchange(NamedTuple):
    asked: Message
    answered: Message


class Conversation:
    """The instructions and the manual are pinned. A turn that is dropped stays dropped."""

    def __init__(
        self, instructions: str, manual: Sequence[str | Picture], settings: Settings
    ) -> None:
        self.dropped_turns = 0
        self._instructions = Message("system", [instructions])
        self._manual = manual
        self._turns: deque[_Exchange] = deque()
        self._tokens_per_image = settings.chat_tokens_per_image
        limit = settings.chat_input_tokens_limit
        room_for_frames = (MAX_FRAMES + 1) * self._tokens_per_image
        self._budget = USABLE_SHARE * limit - room_for_frames if limit else float("inf")

    def request(self, question: Message) -> list[Message]:
        first, *rest = *(message for turn in self._turns for message in turn), question
        # Many chat templates refuse two user messages in a row, so the manual opens the first.
        return [self._instructions, Message("user", [*self._manual, *first.parts]), *rest]

    def add(self, question: Message, answer: str, *, input_tokens: int) -> None:
        """`input_tokens` is the provider's count for the request that `answer` answers."""
        if self._turns:
            asked, answered = self._turns.pop()
            self._turns.append(_Exchange(Message("user", asked.texts), answered))
        asked = Message("user", [*question.texts, *question.pictures[-1:]])
        self._turns.append(_Exchange(asked, Message("assistant", [answer])))
        while len(self._turns) > 1 and (
            input_tokens > self._budget or len(self._turns) > MAX_TURNS
        ):
            input_tokens -= self._drop_oldest()

    def halve(self) -> int:
        """For when the server says that the request was too long. Returns the turns dropped."""
        dropped = -(-len(self._turns) // 2)
        for _ in range(dropped):
            self._drop_oldest()
        return dropped

    def _drop_oldest(self) -> int:
        self.dropped_turns += 1
        return sum(each.estimated_tokens(self._tokens_per_image) for each in self._turns.popleft())
