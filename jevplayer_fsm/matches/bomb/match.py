"""A bomb match: one seat, Defuser or Expert, in an experiment that GPTNT's manager drives."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from loguru import logger
from msgspec import Struct, field

from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.errors import ProviderError, WorldError
from jevplayer_fsm.matches.bomb import parquet, prompts
from jevplayer_fsm.matches.bomb.answers import ParsedReply, read_answer
from jevplayer_fsm.matches.bomb.conversation import Conversation
from jevplayer_fsm.matches.bomb.experiment import BombRequest
from jevplayer_fsm.matches.bomb.frames import Frames
from jevplayer_fsm.matches.bomb.game import GameClient, GameEnded
from jevplayer_fsm.matches.bomb.manual import Page, load_manual
from jevplayer_fsm.matches.bomb.moves import DO_NOTHING, AllowedMoves, BombMove
from jevplayer_fsm.matches.bomb.pictures import PictureWriter
from jevplayer_fsm.matches.bomb.record import SEATED, MatchSetup, StepDetails, StoredPage
from jevplayer_fsm.matches.bomb.sight import MarkedView, look
from jevplayer_fsm.matches.bomb.state import read_bomb, snake_case
from jevplayer_fsm.matches.bomb.unplayed import why_unplayed
from jevplayer_fsm.matches.chat import ChatMatch
from jevplayer_fsm.player.match import Assignment
from jevplayer_fsm.player.port import Port
from jevplayer_fsm.protocols.chat import ChatModelFactory, Message, Picture, PromptTooLong, Reply
from jevplayer_fsm.records.formats import Footer, Step

REFLECTION_TOKENS = 5000


class _Turn(Struct):
    """What the pass has gathered so far."""

    question: Message
    step: Step = field(default_factory=Step)
    reply: Reply | None = None
    answer: ParsedReply = ParsedReply(DO_NOTHING)


class BombMatch(ChatMatch):
    reflects_with_model = True

    _game: GameClient
    _conversation: Conversation
    _turn: _Turn

    def __init__(
        self, player: Port, request: BombRequest, folder: Path, model: ChatModelFactory
    ) -> None:
        assignment = Assignment(
            session_id=request.experiment.session_id,
            world="bomb",
            provider="chat",
            folder=folder,
            role=request.protocol.role,
            instance=request.instance,
            provenance=request.provenance,
        )
        super().__init__(player, assignment, model)
        self._request = request
        start = request.experiment.start_time
        self._started_at = start.timestamp() if start else time.time()
        self._pictures = PictureWriter(folder)
        self._bomb_state: dict[str, Any] | None = None
        self._unseen: tuple[Frames, str | None] | None = None
        """The frames that `observe` fetched, and the module in focus."""
        self._sight: MarkedView | None = None

    async def open(self) -> None:
        request = self._request
        self._game = GameClient(self.bus, request.experiment.game_uuid)
        pages = []
        if request.protocol.include_manual:
            pages = await asyncio.to_thread(load_manual, request.experiment, self.settings)
        instructions = prompts.instructions(request.protocol, self.settings)
        self._conversation = Conversation(instructions, _pinned(pages), self.settings)
        self._note_setup(instructions, pages)

    async def close(self) -> None:
        await self._pictures.written()
        await super().close()

    # A pass

    async def observe(self) -> Event:
        try:
            state = await self._game.bomb_state()
            bomb = read_bomb(state)
            self._bomb_state = state
            if bomb.is_detonated:
                return Event("game_over", {"reason": bomb.outcome})
            self._unseen = await self._game.frames(), bomb.module_in_focus
        except GameEnded as ending:
            return Event("game_over", {"reason": str(ending)})
        return Event("observed")

    async def prepare(self) -> None:
        if unseen := self._unseen:
            self._unseen = None
            await self._pictures.written(but_for=1)  # or a slow disk would let images pile up
            self._sight = await asyncio.to_thread(look, *unseen, self.settings)
        text = prompts.turn_text(self.unread, self._request.protocol)
        self._turn = _Turn(Message("user", [text, *(self._sight.pictures if self._sight else ())]))

    async def decide(self) -> Event:
        turn = self._turn
        await self._ask(turn, self.settings.chat_max_output_tokens)
        if turn.reply:
            marks = self._sight.marks if self._sight else {}
            rules = AllowedMoves(self._request.protocol, self.settings, marks)
            turn.answer = await asyncio.to_thread(read_answer, turn.reply, rules)
        move = turn.answer.move
        chosen = self.chosen(turn.step, move.name if turn.reply else None, text=move.message)
        if turn.step.decided_by == "fallback":
            turn.answer = turn.answer._replace(move=DO_NOTHING)
        return chosen

    def perform(self) -> Callable[[], Awaitable[None]]:
        turn = self._turn

        async def dispatch() -> None:
            details = self._details(turn)
            details.delivery = "unconfirmed"
            try:
                await self._send(turn.answer.move)
                details.delivery = "done"
            except GameEnded:
                details.delivery = "game_ended"
            finally:  # an action that may have got through is recorded, whatever cut it short
                self._remember(turn, unconfirmed=details.delivery == "unconfirmed")
                images = self._sight and self._pictures.keep_view(self.tally.steps + 1, self._sight)
                turn.step.details = msgspec.structs.asdict(details) | (images or {})
                self.record(turn.step)

        return dispatch

    async def reflect(self, message: str) -> None:
        turn = _Turn(Message("user", [prompts.debrief(message)]), Step(is_reflection=True))
        await self._ask(turn, REFLECTION_TOKENS)
        if turn.reply:
            rules = AllowedMoves(self._request.protocol, self.settings, {})
            answer = await asyncio.to_thread(read_answer, turn.reply, rules)
            if turn.reply.ending == "refused":
                turn.answer = ParsedReply(BombMove("reflection", "<error>"), answer.labels)
            else:  # out of habit, a model may answer with a message
                account = BombMove("reflection", answer.move.message or turn.reply.text)
                turn.answer = ParsedReply(account, thoughts=answer.thoughts)
        else:
            turn.answer = turn.answer._replace(move=BombMove("reflection", "<error>"))
        turn.step.details = msgspec.structs.asdict(self._details(turn))
        self.record(turn.step)

    async def _ask(self, turn: _Turn, max_tokens: int) -> None:
        """Leaves in `turn` the reply, or else the answer that stands in for it."""
        request = self._conversation.request(turn.question)
        try:
            turn.reply = await self.ask(request, turn.step, max_tokens=max_tokens)
        except Exception as error:
            if isinstance(error, PromptTooLong) and not self._conversation.halve():
                self.unread.pull()  # with no history left, it is the mail that does not fit
            label = "server_error" if isinstance(error, ProviderError) else "unknown"
            turn.answer = ParsedReply(DO_NOTHING, [label])
        else:
            if turn.reply.prompt_was_cut:  # or the server goes on choosing what the model loses
                self._conversation.halve()

    async def _send(self, move: BombMove) -> None:
        if move.game_action:
            await self._game.act(move.game_action)
        elif move.message:
            await self.tell_partner(move.message)

    def _remember(self, turn: _Turn, *, unconfirmed: bool) -> None:
        """Keep the exchange, and queue feedback on it for the next pass."""
        if reply := turn.reply:
            self.unread.pull()
            if reply.ending != "refused":  # or the filter would refuse every later request too
                said = reply.text.strip() or "(no answer)"
                self._conversation.add(turn.question, said, input_tokens=reply.input_tokens)
        remarks = prompts.corrections(turn.answer.labels) + [prompts.UNCONFIRMED] * unconfirmed
        if feedback := prompts.feedback(remarks):
            self.inbox.feedback.append(feedback)

    # The record

    def _note_setup(self, instructions: str, pages: list[Page]) -> None:
        stored = []
        pictures: dict[str, bytes] = {}
        for number, page in enumerate(pages, 1):
            path = f"manual/{number:04}.png"
            stored.append(StoredPage(page.text, path if page.png else None))
            pictures |= {path: page.png} if page.png else {}
        self._pictures.keep(pictures)
        setup = MatchSetup(
            gptnt_version=self._request.version,
            attempt_name=self._request.attempt_name,
            session_id=self.assignment.session_id,
            role=self.assignment.role,
            player_uuid=self.player.uuid,
            player_name=self.player.name,
            instance=dict(self._request.instance),
            provenance=dict(self._request.provenance),
            instructions=instructions,
            manual=stored,
        )
        self.note(SEATED, msgspec.to_builtins(setup))

    def _details(self, turn: _Turn) -> StepDetails:
        return StepDetails(
            timestamp=round(time.time() - self._started_at, 6),
            prompt=turn.question.texts[0],
            raw_output=turn.reply.text if turn.reply else None,
            thoughts=turn.answer.thoughts,
            output=dict(turn.answer.move.output),
            error_type=turn.answer.labels,
            dropped_turns=self._conversation.dropped_turns,
            bomb_state=self._bomb_state,
        )

    def final_state(self) -> dict[str, Any]:
        ending: dict[str, Any] = {"final_bomb_state": None, "outcome": "incomplete"}
        # The state that came with `stop` is the later one, unless it cannot be read.
        for state in (self._bomb_state, self.stop_request and self.stop_request.bomb_state):
            with suppress(WorldError):
                if state:
                    ending["outcome"] = read_bomb(state).outcome
                    ending["final_bomb_state"] = snake_case(state)
        final = {**super().final_state(), **ending}
        answered = self.tally.last.decided_by == "model"
        return {**final, "unplayed": why_unplayed(final, answered_last_turn=answered)}

    async def export(self, footer: Footer) -> None:
        await self._pictures.written()
        if not footer.recorded_steps:
            return
        if problems := parquet.diagnose():
            logger.warning("{} Then run: jevplayer export {}", problems[0], self.assignment.folder)
        else:
            await asyncio.to_thread(parquet.export_run, self.assignment.folder)

    def picture(self) -> bytes | None:
        return self._sight.shown[-1] if self._sight else None


def _pinned(pages: list[Page]) -> list[str | Picture]:
    parts = [
        part
        for page in pages
        for part in (page.text, page.png and Picture.from_png(page.png))
        if part
    ]
    return [prompts.MANUAL_BEGINS, *parts, prompts.MANUAL_ENDS] if parts else []
