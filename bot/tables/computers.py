"""A computer's turn at a table."""

import logging

from bot.engine.actions import Action
from bot.engine.play import apply
from bot.engine.state import Game, Phase
from bot.engine.views import seat_view
from bot.players import Level, choose
from bot.tables.turns import harmless_move

log = logging.getLogger(__name__)


def plan_turn(game: Game, level: str) -> list[Action]:
    """The actions of one whole turn. It blocks while the computer thinks, so run it in a thread."""
    actions: list[Action] = []
    while not actions or game.phase is Phase.DISCARD:
        view = seat_view(game, game.turn)
        try:
            action = choose(Level(level), view)
            game = apply(game, view.seat, action)
        except Exception as error:
            # Only the type is logged, since the message could name a card in its hand.
            log.error("The %s computer failed with %s and plays safe", level, type(error).__name__)
            action = harmless_move(view)
            game = apply(game, view.seat, action)
        actions.append(action)
    return actions
