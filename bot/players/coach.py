"""The expert's move in words, and how much worse it rates another."""

from msgspec import Struct

from bot.engine.actions import Action
from bot.engine.views import SeatView
from bot.players import Level, choose


class Advice(Struct, frozen=True):
    action: Action
    reason: str


class SecondGuess(Struct, frozen=True):
    advice: Advice
    cost: float
    """How much worse the expert rates the move played, in rough points."""


def advise(view: SeatView) -> Advice:
    """The expert's move, and why."""
    action = choose(Level.EXPERT, view)
    return Advice(action, f"It leaves you {view.deadwood_after(action)} deadwood.")


def second_guess(view: SeatView, played: Action) -> SecondGuess | None:
    """What the expert would have done instead; `None` when it agrees or it hardly matters."""
    advice = advise(view)
    cost = view.deadwood_after(played) - view.deadwood_after(advice.action)
    return SecondGuess(advice, cost) if cost > 0 else None
