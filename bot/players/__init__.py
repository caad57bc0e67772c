"""Computer opponents. Each sees its own seat's view and nothing else."""

from enum import StrEnum

from bot.engine.actions import DISCARDS, TAKE, Action
from bot.engine.solver import best_discard, deadwood
from bot.engine.state import Phase
from bot.engine.views import SeatView


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    EXPERT = "expert"


def choose(level: Level, view: SeatView) -> Action:
    """The computer's move, always one of `view.legal`."""
    upcard = view.public.upcard
    if view.public.phase is Phase.DISCARD:
        knock = view.best_knock()
        return knock if knock in view.legal else DISCARDS[view.best_discard()[0]]
    if TAKE in view.legal and upcard is not None:
        gain = deadwood(view.hand) - best_discard(view.hand | 1 << upcard, 1 << upcard)[1]
        if gain >= 8:
            return TAKE
    return next(action for action in view.legal if action != TAKE)
