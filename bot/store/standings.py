"""Which games are rated, and what a finished game adds to the standings."""

from bot.engine.state import Game
from bot.store.database import Session
from bot.store.table import Table, Unrated


async def why_unrated(session: Session, table: Table, now: float) -> Unrated | None:
    """Asked as a game starts."""
    return Unrated.COMPUTER if any(seat.level for seat in table.seats) else None


async def record(session: Session, table: Table, game: Game, now: float) -> Table:
    """Add a finished game to the standings. Gives the table with its rating changes."""
    return table
