"""The live tables. Every change takes one path: lock, step, store, and only then tell."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Concatenate, ParamSpec

from bot.engine.deck import SEED_BYTES, seed_hash
from bot.engine.errors import Refusal
from bot.engine.state import Phase
from bot.players import Level
from bot.store import games, houses, messages
from bot.store.database import Database, StorageUnavailable
from bot.store.table import Departure, Place, Seat, Sitting, Table, Terms
from bot.tables import clocks, house, lobby, settlement
from bot.tables.clocks import Moment

log = logging.getLogger(__name__)

MAX_TABLES_EACH = 5

P = ParamSpec("P")


class TableClosed(Refusal):
    def __init__(self) -> None:
        super().__init__("This table has closed. Start another with `/gin play` or `/gin solo`.")


class Tables:
    def __init__(
        self,
        database: Database,
        moment: Callable[[], Moment],
        new_seed: Callable[[], bytes] = lambda: secrets.token_bytes(SEED_BYTES),
    ) -> None:
        self.database = database
        self.moment = moment
        self.new_seed = new_seed
        self.live: dict[int, Sitting] = {}
        self.watchers: list[Callable[[Sitting], None]] = []
        """Told of each change once it is stored. They must not block."""
        self._locks: dict[int, asyncio.Lock] = {}
        # Limits on a person span tables, so no table's own lock can guard them.
        self._seating = asyncio.Lock()

    async def recover(self) -> list[Sitting]:
        """Load the live tables. Gives them, and any that ended before their last screens were drawn."""
        recovered = []
        for table_id in await games.unfinished_ids(self.database.reader):
            try:
                sitting = await games.load(self.database.reader, table_id)
            except games.DamagedGame:
                sitting = await self._set_aside(table_id)
            if sitting:
                self._keep(sitting)
                recovered.append(sitting)
        return recovered

    async def fetch(self, table_id: int) -> Sitting:
        """A table, live or ended."""
        sitting = self.live.get(table_id) or await games.load(self.database.reader, table_id)
        if sitting is None:
            raise TableClosed
        return sitting

    def seated(self, user_id: int) -> list[Sitting]:
        """The tables where someone is waiting or still playing."""
        return [
            sitting
            for sitting in self.live.values()
            for seat in sitting.table.seats
            if seat.user_id == user_id and not seat.departure
        ]

    def awaits(self, user_id: int) -> bool:
        """Whether some game is waiting for this person."""
        return any(
            game.phase is Phase.SHOWDOWN or game.turn == sitting.table.seat_of(user_id)
            for sitting in self.seated(user_id)
            if (game := sitting.game)
        )

    @asynccontextmanager
    async def unseated(self, user_id: int) -> AsyncIterator[None]:
        """Keep someone away from every table for the block. Refuses if a live one names them."""
        async with self._seating:
            if any(user_id in sitting.table.user_ids for sitting in self.live.values()):
                raise Refusal("You are seated at a table whose game has not ended. Try again when it has.")
            yield

    async def open(
        self,
        place: Place,
        terms: Terms,
        host: Seat,
        *,
        invited: Sequence[int] = (),
        computers: Sequence[Level] = (),
    ) -> Sitting:
        async with self._seating:
            return await self._open(place, terms, host, invited, computers)

    async def join(self, table_id: int, person: Seat) -> Sitting:
        async with self._seating:
            return await self._join(table_id, person)

    async def rematch(self, table: Table, person: Seat) -> Sitting:
        """Open a table for the same players and terms, or join the one that another of them opened."""
        if table.is_live or person.user_id not in table.user_ids:
            raise Refusal("Only this game's players can ask for a rematch. Try `/gin play`.")
        async with self._seating:
            for sitting in self.live.values():
                if sitting.table.rematch_of != table.id:
                    continue
                if sitting.game and person.user_id in sitting.table.user_ids:
                    raise Refusal("The rematch has started, and you are in it. `/gin hand` shows your cards.")
                return await self._join(sitting.table.id, person)
            # The seat of someone who has left the server is open to anyone.
            others = [
                seat.user_id
                for seat in table.seats
                if seat.user_id and seat.user_id != person.user_id and seat.departure != Departure.LEFT_SERVER
            ]
            computers = [Level(seat.level) for seat in table.seats if seat.level]
            terms = Terms(table.terms.rules, len(table.seats), table.terms.stake, table.terms.pace)
            return await self._open(table.place, terms, person, others, computers, rematch_of=table.id)

    async def change(
        self,
        table_id: int,
        step: Callable[Concatenate[Sitting, Moment, P], Sitting],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Sitting:
        """Take a step from `lobby` or `turns`. Nothing is awaited between telling and returning."""
        async with self._locks.get(table_id) or asyncio.Lock():
            if (before := self.live.get(table_id)) is None:
                raise TableClosed
            moment = self.moment()
            after = step(before, moment, *args, **kwargs)
            if after == before:
                return before
            return self._tell(await settlement.commit(self.database, before, after, moment.now))

    async def _set_aside(self, table_id: int) -> Sitting | None:
        """Gives the closed table, if enough of it can be read to tell its players."""
        log.warning("Table %d cannot be loaded, so it is set aside and its stakes go back", table_id)
        # The next start tries again.
        with suppress(StorageUnavailable):
            await settlement.set_aside(self.database, table_id, self.moment().now)
            with suppress(games.DamagedGame):
                return await games.load(self.database.reader, table_id)
            async with self.database.statement() as session:
                await messages.forget_table(session, table_id)
        return None

    async def _open(
        self,
        place: Place,
        terms: Terms,
        host: Seat,
        invited: Sequence[int],
        computers: Sequence[Level],
        rematch_of: int | None = None,
    ) -> Sitting:
        assert host.user_id is not None
        house.check_terms(await houses.load(self.database.reader, place.guild_id), place, terms)
        self._check_limits(host.user_id, place)
        moment, seed = self.moment(), self.new_seed()
        table = Table(id=0, place=place, terms=terms, seed_hash=seed_hash(seed), opened_at=moment.now)
        empty = clocks.restarted(Sitting(table, seed), moment)
        seated = lobby.join(empty.changed(invited=tuple(invited), rematch_of=rematch_of), moment, host)
        for level in computers:
            seated = lobby.add_computer(seated, moment, host.user_id, level)
        return self._tell(await settlement.create(self.database, empty, seated, moment.now))

    async def _join(self, table_id: int, person: Seat) -> Sitting:
        def step(sitting: Sitting, moment: Moment) -> Sitting:
            assert person.user_id is not None
            joined = lobby.join(sitting, moment, person)
            self._check_limits(person.user_id, sitting.table.place)
            return joined

        return await self.change(table_id, step)

    def _check_limits(self, user_id: int, place: Place) -> None:
        seated = self.seated(user_id)
        if any(sitting.table.place.channel_id == place.channel_id for sitting in seated):
            raise Refusal(
                "You already have a seat at a table here. Find it with `/gin table`, or use another channel."
                if place.guild_id
                else "You already have a game here. Find it with `/gin hand`, or end it with `/gin resign`."
            )
        if len(seated) >= MAX_TABLES_EACH:
            raise Refusal(f"You are at {MAX_TABLES_EACH} tables already. Finish or leave one first.")

    def _keep(self, sitting: Sitting) -> None:
        table_id = sitting.table.id
        if sitting.table.is_live:
            self.live[table_id] = sitting
            self._locks.setdefault(table_id, asyncio.Lock())
        else:
            self.live.pop(table_id, None)
            self._locks.pop(table_id, None)

    def _tell(self, sitting: Sitting) -> Sitting:
        self._keep(sitting)
        for watcher in self.watchers:
            watcher(sitting)
        return sitting
