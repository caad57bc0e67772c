"""Make each message on Discord show what its board wants, sending only the latest."""

import hashlib
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import discord

from bot.store import messages, people
from bot.store.database import Database, StorageUnavailable
from bot.tables.alarms import Alarms
from cogs.ui import replies
from cogs.ui.board import Board
from cogs.ui.gate import describe
from cogs.ui.pacer import Pacer
from cogs.ui.replies import DISCORD_FAILURES
from cogs.ui.screen import Screen, for_editing, for_sending
from cogs.ui.slots import Copy, Purpose, Slot, Urgency

log = logging.getLogger(__name__)

RETRY_SECONDS = (1, 8, 15, 30, 60, 120, 300, 600, 1800)
_TOKEN_EXPIRED = {10015, 10062, 50027}
_POST_ANEW = {10008, 30046, 50083}
"""The message was deleted, is too old to edit again, or is in a thread that a new message would wake."""


class Courier:
    def __init__(
        self,
        client: discord.Client,
        database: Database,
        pacer: Pacer,
        mend: Callable[[Board, Slot, Exception], Awaitable[bool]],
        rested: Callable[[Board], Awaitable[None]],
    ) -> None:
        self._client = client
        self._database = database
        self._pacer = pacer
        self._mend = mend
        self._rested = rested
        self.alarms = Alarms()

    def poke(self, board: Board, slot: Slot, *, after_seconds: float = 0, catching_up: bool = False) -> None:
        """See that a slot is brought up to date."""

        async def start() -> None:
            self._start(board, slot)

        if not catching_up:
            slot.urgency = Urgency.TABLE if slot.purpose is Purpose.TABLE else Urgency.HAND
        slot.failures = min(slot.failures, 1)
        if after_seconds:
            self.alarms.set(slot, after_seconds, start)
        else:
            self._start(board, slot)

    async def load_preferences(self, board: Board, slot: Slot) -> None:
        if slot.user_id and slot.user_id not in board.preferences:
            loaded = await people.preferences(self._database.reader, slot.user_id)
            board.preferences.setdefault(slot.user_id, loaded)

    async def adopt(
        self, board: Board, slot: Slot, copy: Copy, shown: Screen | None, writes_before: int
    ) -> None:
        is_news = slot.adopt(copy)
        slot.finish_write(copy.message_id, shown, writes_before)
        if is_news and copy.channel_id:
            posted = messages.Posted(
                copy.message_id, copy.channel_id, board.table.id, slot.purpose, slot.user_id, copy.deal
            )
            with suppress(StorageUnavailable):
                async with self._database.statement() as session:
                    await messages.remember(session, posted)

    def _start(self, board: Board, slot: Slot) -> None:
        self.alarms.cancel(slot)
        slot.dirty = True
        if not slot.working and not slot.holds:
            slot.working = True
            self.alarms.start(partial(self._work, board, slot))

    async def _work(self, board: Board, slot: Slot) -> None:
        try:
            await self.load_preferences(board, slot)
            while slot.dirty and not slot.holds:
                slot.dirty = False
                try:
                    await self._draw(board, slot)
                    await self._sweep(slot)
                    slot.failures = 0
                except DISCORD_FAILURES as error:
                    slot.failures += 1
                    if await self._mend(board, slot, error) and slot.failures < len(RETRY_SECONDS):
                        slot.dirty = True
                    else:
                        self._retry_later(board, slot, error)
                        break
        finally:
            slot.working = False
        await self._rested(board)

    def _retry_later(self, board: Board, slot: Slot, error: Exception) -> None:
        async def retry() -> None:
            self._start(board, slot)

        log.warning("Could not draw the %s of table %d: %s", slot.purpose, board.table.id, describe(error))
        if slot.failures <= len(RETRY_SECONDS):
            self.alarms.set(slot, RETRY_SECONDS[slot.failures - 1], retry)

    async def _draw(self, board: Board, slot: Slot) -> None:
        paced = False
        while not slot.holds:
            can_edit = board.may_edit(slot)
            posting = (not can_edit or board.is_buried(slot)) and board.may_post(slot)
            if not (posting or can_edit or slot.purpose is Purpose.REMINDER):
                return
            wanted = board.wanted(slot)
            if wanted is None:
                slot.retire()
            if wanted is None or not (posting or (can_edit and wanted != slot.shown)):
                return
            by_token = slot.purpose is Purpose.CHANNEL_HAND or (
                not posting and slot.copy and slot.copy.live_answer()
            )
            if by_token or paced:
                await (self._post if posting else self._edit)(board, slot, wanted)
                return
            # The game may move on during the wait, so look again afterwards.
            await self._pacer.turn(lambda: slot.urgency)
            paced = True

    async def _edit(self, board: Board, slot: Slot, wanted: Screen) -> None:
        copy, writes = slot.copy, slot.writes
        assert copy
        answer = copy.answer
        try:
            if answer:
                await answer.edit(wanted)
            else:
                await self._message(copy).edit(**for_editing(wanted))
        except DISCORD_FAILURES as error:
            # The edit may have landed all the same.
            slot.finish_write(copy.message_id, None, writes)
            code = getattr(error, "code", None)
            if answer and code in _TOKEN_EXPIRED:
                replies.mark_expired(answer.interaction)
            elif code in _POST_ANEW:
                copy.spent = True
            else:
                raise
        else:
            slot.finish_write(copy.message_id, wanted, writes)

    async def _post(self, board: Board, slot: Slot, wanted: Screen) -> None:
        deal = board.deal
        if slot.purpose is Purpose.CHANNEL_HAND:
            interaction = board.in_channel[slot.user_id]
            try:
                answer = await replies.private(interaction, wanted)
            except DISCORD_FAILURES:
                # A follow-up has no nonce, so another try could double it. My hand still works.
                replies.mark_expired(interaction)
                raise
            await self.adopt(board, slot, Copy(answer.message_id, None, deal, answer), wanted, slot.writes)
            return
        channel_id = (
            await self._dm_channel(board, slot) if board.goes_by_dm(slot) else board.table.place.channel_id
        )
        channel = self._client.get_partial_messageable(channel_id)
        sent = await channel.send(nonce=_nonce(board, slot), **for_sending(wanted))
        # A repeated nonce gives back the message of an earlier try, with what that showed.
        shown = None if slot.failures or board.recovered else wanted
        await self.adopt(board, slot, Copy(sent.id, channel_id, deal), shown, slot.writes)
        if slot.purpose is Purpose.TABLE:
            for other in board.all_slots():
                if board.is_buried(other):
                    self.poke(board, other)

    async def _dm_channel(self, board: Board, slot: Slot) -> int:
        if not board.table.place.guild_id:
            return board.table.place.channel_id
        if known := board.preferences[slot.user_id].dm_channel_id:
            return known
        channel = await self._client.create_dm(discord.Object(slot.user_id))
        with suppress(StorageUnavailable):
            changed = await people.change(self._database, slot.user_id, dm_channel_id=channel.id)
            board.preferences[slot.user_id] = changed
        await self._pacer.turn(lambda: slot.urgency)
        return channel.id

    async def _sweep(self, slot: Slot) -> None:
        while slot.litter:
            copy = slot.litter[0]
            try:
                if answer := copy.live_answer():
                    await answer.delete()
                elif copy.channel_id:
                    await self._pacer.turn(lambda: Urgency.TABLE)
                    await self._message(copy).delete()
            except discord.HTTPException as error:
                if error.code in _TOKEN_EXPIRED and copy.answer:
                    copy.answer = None
                    continue
                if error.status >= 500 or error.status == 429:
                    raise
            slot.litter = [other for other in slot.litter if other is not copy]
            if copy.channel_id:
                with suppress(StorageUnavailable):
                    async with self._database.statement() as session:
                        await messages.forget(session, copy.message_id)

    def _message(self, copy: Copy) -> discord.PartialMessage:
        assert copy.channel_id
        return self._client.get_partial_messageable(copy.channel_id).get_partial_message(copy.message_id)


def _nonce(board: Board, slot: Slot) -> str:
    """The same for every try at one message, even across a restart, so that Discord posts it once."""
    game = board.sitting.game
    turn = (game.deal, game.turns) if game and slot.purpose is Purpose.REMINDER else ()
    key = (
        board.table.id,
        board.table.seed_hash,
        slot.purpose.value,
        slot.user_id,
        slot.last_message_id,
        turn,
    )
    return hashlib.sha256(repr(key).encode()).hexdigest()[:25]
