"""Computer opponents. Each sees its own seat's view and nothing else."""

from enum import StrEnum

from bot.engine.actions import Action
from bot.engine.errors import IllegalMove
from bot.engine.views import SeatView
from bot.players import casual, expert


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    EXPERT = "expert"


_PLAYERS = {Level.EASY: casual.easy, Level.NORMAL: casual.normal, Level.EXPERT: expert.choose}


def choose(level: Level, view: SeatView) -> Action:
    """The computer's move: one of `view.legal`, and always the same one for the same view."""
    if not view.legal:
        raise IllegalMove("That seat has no move to make now.")
    return view.legal[0] if len(view.legal) == 1 else _PLAYERS[level](view)
