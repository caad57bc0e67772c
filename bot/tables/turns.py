"""A game at its table: moves, timeouts, pauses and endings. Each step gives the next sitting, or refuses."""

from msgspec.structs import replace

from bot.engine.actions import DEAL, DISCARDS, PASS, RESIGN, STOCK, STOP, Action
from bot.engine.errors import Refusal
from bot.engine.play import apply
from bot.engine.state import Game, Phase
from bot.engine.views import SeatView, seat_view
from bot.store.standings import early_leavers
from bot.store.table import Closure, Departure, Sitting, Status, Unrated
from bot.tables import clocks
from bot.tables.clocks import MISSED_TURNS_TO_FORFEIT, Moment


class Stale(Refusal):
    """A tap on a choice that has already been made."""

    def __init__(self) -> None:
        super().__init__("That button was out of date, so nothing changed. This is the game now.")


def player(sitting: Sitting, user_id: int) -> tuple[Game, int]:
    """The game and the seat of someone who is playing in it."""
    seat = sitting.table.seat_of(user_id)
    if seat is None:
        raise Refusal("You are not playing at this table. Start your own with `/gin play` or `/gin solo`.")
    if sitting.game is None:
        raise Refusal("This game has not started. Wait for the table to fill, or press **Leave**.")
    if sitting.table.seats[seat].departure:
        raise Refusal("You have left this game. Start another with `/gin play` or `/gin solo`.")
    return sitting.game, seat


def move(
    sitting: Sitting, moment: Moment, user_id: int, action: Action, decision: int | None = None
) -> Sitting:
    """A person's move on their turn. With `decision`, only while that choice is still open."""
    game, seat = player(sitting, user_id)
    if action in (RESIGN, STOP) or decision not in (None, game.decision):
        raise Stale
    if action == DEAL and game.phase is Phase.SHOWDOWN:
        return ready(sitting, moment, user_id, game.deal)
    _check_not_paused(sitting)
    after = played(sitting, moment, seat, action)
    if after.game and after.game.phase is Phase.DISCARD:
        return after
    return replace(after, table=after.table.with_seat(seat, missed_turns=0))


def played(sitting: Sitting, moment: Moment, seat: int, action: Action) -> Sitting:
    """The one way that any action, by anyone, reaches a game."""
    before = sitting.game
    assert before
    game = apply(before, seat, action)
    sitting = replace(sitting, game=game).changed(timed_out=None)
    if game.outcome:
        return _ended(sitting, moment, Status.FINISHED)
    if game.deal != before.deal:
        seats = tuple(replace(each, ready=False, wants_pause=False) for each in sitting.table.seats)
        sitting = sitting.changed(seats=seats)
    # A draw and its discard share one clock.
    if game.phase is Phase.DISCARD or game.decision == before.decision:
        return sitting
    return clocks.restarted(sitting, moment)


def ready(sitting: Sitting, moment: Moment, user_id: int, deal: int) -> Sitting:
    game, seat = player(sitting, user_id)
    if game.phase is not Phase.SHOWDOWN or deal != game.deal:
        raise Refusal("The next hand has already been dealt. Carry on from your hand.")
    _check_not_paused(sitting)
    if sitting.table.seats[seat].ready:
        raise Refusal("You are ready already. The next hand starts when the others are.")
    return _if_agreed(replace(sitting, table=sitting.table.with_seat(seat, ready=True)), moment)


def forfeit(sitting: Sitting, moment: Moment, user_id: int, departure: Departure) -> Sitting:
    _, seat = player(sitting, user_id)
    sitting = replace(sitting, table=sitting.table.with_seat(seat, departure=departure))
    sitting = played(sitting, moment, seat, RESIGN)
    if (game := sitting.game) is None or game.outcome:
        return sitting
    if sitting.table.unrated is None and early_leavers(game):
        sitting = sitting.changed(unrated=Unrated.EARLY_FORFEIT)
    if not sitting.table.people:
        return played(sitting, moment, game.turn, STOP)
    return _if_agreed(sitting, moment)


def pause(sitting: Sitting, moment: Moment, user_id: int) -> Sitting:
    _, seat = player(sitting, user_id)
    _check_not_paused(sitting)
    return _if_agreed(replace(sitting, table=sitting.table.with_seat(seat, wants_pause=True)), moment)


def resume(sitting: Sitting, moment: Moment, user_id: int) -> Sitting:
    """End a pause, or turn down a request for one."""
    player(sitting, user_id)
    if not any(seat.wants_pause for seat in sitting.table.seats):
        raise Refusal("This game is not paused. Carry on from your hand.")
    return _resumed(sitting, moment)


def closed(sitting: Sitting, moment: Moment, closure: Closure) -> Sitting:
    if sitting.game and not sitting.game.moves:
        # With no move to replay, it is stored as a lobby that never started. Memory must agree.
        sitting = replace(sitting, game=None)
    return _ended(sitting.changed(closure=closure), moment, Status.CLOSED)


def when_due(sitting: Sitting, moment: Moment) -> Sitting:
    """What happens when the time from `clocks.next_due` comes at a table that is waiting for people."""
    table, game = sitting.table, sitting.game
    if game is None:
        return closed(sitting, moment, Closure.EXPIRED)
    if table.paused_at is not None:
        return _resumed(sitting, moment)
    if game.phase is Phase.SHOWDOWN:
        return played(sitting, moment, game.turn, DEAL)
    if table.remind_at is not None:
        return sitting.changed(remind_at=None, reminded=True)
    return _timed_out(sitting, moment, game)


def harmless_move(view: SeatView) -> Action:
    """What is played for someone who is away. It never knocks."""
    if view.drawn is None:
        return next(action for action in (DEAL, PASS, STOCK) if action in view.legal)
    return DISCARDS[view.best_discard()[0]]


def _timed_out(sitting: Sitting, moment: Moment, game: Game) -> Sitting:
    seat, table = game.turn, sitting.table
    user_id, missed = table.seats[seat].user_id, table.seats[seat].missed_turns + 1
    assert user_id is not None
    if missed >= MISSED_TURNS_TO_FORFEIT:
        if all(table.seats[other].missed_turns >= MISSED_TURNS_TO_FORFEIT - 1 for other in table.people):
            return closed(sitting, moment, Closure.ABANDONED)
        return forfeit(sitting, moment, user_id, Departure.TIMED_OUT)
    sitting = replace(sitting, table=table.with_seat(seat, missed_turns=missed))
    sitting = played(sitting, moment, seat, harmless_move(seat_view(game, seat)))
    if sitting.game and sitting.game.drawn is not None:
        sitting = played(sitting, moment, seat, DISCARDS[sitting.game.drawn])
    return sitting.changed(timed_out=seat)


def _if_agreed(sitting: Sitting, moment: Moment) -> Sitting:
    """Pause, or deal the next hand, once all the people still playing have asked for it."""
    table, game = sitting.table, sitting.game
    people = [table.seats[seat] for seat in table.people]
    if table.paused_at is not None or game is None:
        return sitting
    if all(seat.wants_pause for seat in people):
        return sitting.changed(paused_at=moment.now)
    if game.phase is Phase.SHOWDOWN and all(seat.ready for seat in people):
        return played(sitting, moment, game.turn, DEAL)
    return sitting


def _resumed(sitting: Sitting, moment: Moment) -> Sitting:
    paused_at = sitting.table.paused_at
    seats = tuple(replace(seat, wants_pause=False) for seat in sitting.table.seats)
    sitting = sitting.changed(seats=seats, paused_at=None)
    return sitting if paused_at is None else _if_agreed(clocks.given_back(sitting, paused_at, moment), moment)


def _check_not_paused(sitting: Sitting) -> None:
    if sitting.table.paused_at is not None:
        raise Refusal("This game is paused. Press **Resume** to carry on.")


def _ended(sitting: Sitting, moment: Moment, status: Status) -> Sitting:
    stopped = {"deadline": None, "remind_at": None, "reminded": False, "paused_at": None}
    return sitting.changed(status=status, ended_at=moment.now, invited=(), **stopped)
