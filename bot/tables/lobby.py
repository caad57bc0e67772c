"""Sitting down, getting up and starting. Each step gives the next sitting, or refuses."""

from msgspec.structs import replace

from bot.engine.errors import Refusal
from bot.engine.play import new_game
from bot.players import Level
from bot.store.table import Closure, Seat, Sitting, Status, Table
from bot.tables import clocks
from bot.tables.clocks import Moment
from bot.tables.turns import closed

_COMPUTER_NAMES = ("Computer", "Computer 2", "Computer 3")


def join(sitting: Sitting, moment: Moment, person: Seat) -> Sitting:
    table = _lobby(sitting)
    if person.user_id in table.user_ids:
        raise Refusal("You already have a seat at this table. Wait for the others, or press **Leave**.")
    if person.user_id not in table.invited:
        _check_open_seat(table)
    invited = tuple(user_id for user_id in table.invited if user_id != person.user_id)
    return _seated(sitting.changed(invited=invited), moment, person)


def add_computer(sitting: Sitting, moment: Moment, user_id: int, level: Level) -> Sitting:
    table = _hosted(sitting, user_id, "add a computer")
    if table.terms.stake:
        raise Refusal("A computer can't play for chips. Open a table with no stake, or try `/gin solo`.")
    _check_open_seat(table)
    name = _COMPUTER_NAMES[sum(bool(seat.level) for seat in table.seats)]
    return _seated(sitting, moment, Seat(name=name, level=level))


def leave(sitting: Sitting, moment: Moment, user_id: int) -> Sitting:
    """Give up a seat or an invitation. The host is whoever has sat longest, so that passes on."""
    table = _lobby(sitting)
    if user_id in table.invited:
        return sitting.changed(invited=tuple(other for other in table.invited if other != user_id))
    if user_id not in table.user_ids:
        raise Refusal("You have no seat at this table. Press **Join** to take one.")
    sitting = sitting.changed(seats=tuple(seat for seat in table.seats if seat.user_id != user_id))
    return sitting if sitting.table.people else closed(sitting, moment, Closure.EMPTY)


def start(sitting: Sitting, moment: Moment, user_id: int) -> Sitting:
    if len(_hosted(sitting, user_id, "start early").seats) < 2:
        raise Refusal("A game needs two players. Wait for someone to join, or press **Add computer**.")
    return _begin(sitting, moment)


def _lobby(sitting: Sitting) -> Table:
    if sitting.table.status is not Status.LOBBY:
        raise Refusal("This game has already started. Open another table with `/gin play`.")
    return sitting.table


def _hosted(sitting: Sitting, user_id: int, deed: str) -> Table:
    table = _lobby(sitting)
    if table.user_ids[0] != user_id:
        raise Refusal(f"Only the host can {deed}. The game starts by itself when the table is full.")
    return table


def _check_open_seat(table: Table) -> None:
    if len(table.seats) + len(table.invited) >= table.terms.size:
        raise Refusal("The seats left at this table are reserved. Open another with `/gin play`.")


def _seated(sitting: Sitting, moment: Moment, seat: Seat) -> Sitting:
    sitting = sitting.changed(seats=(*sitting.table.seats, seat))
    return _begin(sitting, moment) if len(sitting.table.seats) == sitting.table.terms.size else sitting


def _begin(sitting: Sitting, moment: Moment) -> Sitting:
    game = new_game(sitting.table.terms.rules, len(sitting.table.seats), sitting.seed)
    return clocks.restarted(replace(sitting.changed(status=Status.PLAYING, invited=()), game=game), moment)
