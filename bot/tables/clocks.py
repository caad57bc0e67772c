"""How long everything may take, and the deadlines that follow from it."""

from typing import NamedTuple

from bot.engine.state import Phase
from bot.store.table import Pace, Sitting, Table

LOBBY_SECONDS = 15 * 60
SHOWDOWN_SECONDS = 20
PAUSE_SECONDS = 24 * 3600
TURN_SECONDS = {Pace.FAST: 30, Pace.NORMAL: 120, Pace.RELAXED: 24 * 3600}
REMINDER_SECONDS = {Pace.FAST: 15, Pace.NORMAL: 45, Pace.RELAXED: 120}
MISSED_TURNS_TO_FORFEIT = 3


class Moment(NamedTuple):
    """The time of a change, and how this bot keeps time."""

    now: float
    clocks: bool = True
    computer_pause_seconds: float = 0.0


def computer_to_move(sitting: Sitting) -> bool:
    game = sitting.game
    return bool(game and game.phase is not Phase.SHOWDOWN and sitting.table.seats[game.turn].level)


def restarted(sitting: Sitting, moment: Moment) -> Sitting:
    """Start the clock on whatever the table now waits for."""
    game, pace = sitting.game, sitting.table.terms.pace
    # A paused table's clock stands at the moment it paused.
    now = sitting.table.paused_at or moment.now
    deadline = remind_at = None
    if computer_to_move(sitting):
        deadline = now + moment.computer_pause_seconds
    elif moment.clocks and game is None:
        deadline = now + LOBBY_SECONDS
    elif moment.clocks and game and game.phase is Phase.SHOWDOWN:
        deadline = now + SHOWDOWN_SECONDS
    elif moment.clocks:
        deadline, remind_at = now + TURN_SECONDS[pace], now + REMINDER_SECONDS[pace]
    return sitting.changed(deadline=deadline, remind_at=remind_at, reminded=False)


def given_back(sitting: Sitting, since: float, moment: Moment) -> Sitting:
    """Give back the time from `since` until now, but never more than a whole clock."""
    table, whole = sitting.table, restarted(sitting, moment).table.deadline
    if table.paused_at is not None:
        return sitting
    if table.deadline is None or whole is None:
        return restarted(sitting, moment)
    seconds = min(max(moment.now - since, 0), whole - table.deadline)
    remind_at = None if table.remind_at is None else table.remind_at + seconds
    return sitting.changed(deadline=table.deadline + seconds, remind_at=remind_at)


def next_due(table: Table) -> float | None:
    if table.paused_at is not None:
        return table.paused_at + PAUSE_SECONDS
    return table.remind_at or table.deadline
