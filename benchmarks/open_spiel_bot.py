"""OpenSpiel's simple gin rummy bot, seated at a ginbot table.

ginbot's engine deals and scores. Every move is copied into an OpenSpiel state, from which the real bot
reads its own observation and chooses. So its showdowns get exact lay-offs, which it never makes itself.
"""

from typing import Any

import pyspiel

from bot.engine.actions import DEAL, DISCARDS, KNOCKS, PASS, STOCK, TAKE, Action, Verb
from bot.engine.cards import Card, cards_in, code
from bot.engine.state import Game, Phase

GIN = pyspiel.gin_rummy
UTILS = GIN.GinRummyUtils(13, 4, 10)
THEIR_CARDS: list[int] = [UTILS.card_int(code(card)) for card in range(52)]
"""OpenSpiel's number for each card: it has the suits in another order."""

_DRAWS = {STOCK: GIN.DRAW_STOCK_ACTION, TAKE: GIN.DRAW_UPCARD_ACTION, PASS: GIN.PASS_ACTION}
_OUR_DRAWS = {number: action for action, number in _DRAWS.items()}


class SimpleBot:
    """A `Player` for one seat of a game for two. `watch` must be shown every move, its own too."""

    def __init__(self) -> None:
        self._game = pyspiel.load_game("gin_rummy")
        self._blank = self._game.new_initial_state()
        self._bots = [pyspiel.make_simple_gin_rummy_bot(self._game.get_parameters(), seat) for seat in (0, 1)]
        self._state: Any = None
        self.moves = 0
        self.corrected = 0
        """The times it would have taken the upcard only to throw it back, which ginbot does not allow."""

    def __call__(self, game: Game) -> Action:
        if game.phase is Phase.SHOWDOWN:
            return DEAL
        self._follow_deal(game)
        self.moves += 1
        if game.phase is Phase.DISCARD:
            return self._discard(self._state)
        draw = _OUR_DRAWS[self._fresh_bot().step(self._state)]
        if draw == TAKE and self._discard(self._state.child(GIN.DRAW_UPCARD_ACTION)).card == game.upcard:
            # It wants the ten cards it has, and can keep them by throwing a stock card straight back.
            self.corrected += 1
            return PASS if game.phase is Phase.OFFER else STOCK
        return draw

    def _discard(self, state: Any) -> Action:
        bot = self._fresh_bot()
        choice = bot.step(state)
        if choice == GIN.KNOCK_ACTION:
            return KNOCKS[THEIR_CARDS.index(bot.step(state.child(choice)))]
        return DISCARDS[THEIR_CARDS.index(choice)]

    def _fresh_bot(self) -> Any:
        # All that the bot remembers is a knock under way, and ginbot finishes those.
        bot = self._bots[self._state.current_player()]
        bot.restart()
        return bot

    def watch(self, game: Game, action: Action) -> None:
        """Copy a move that is about to be made in `game`."""
        if action.verb in (Verb.DEAL, Verb.KNOCK):
            return
        self._follow_deal(game)
        self._state.apply_action(_DRAWS[action] if action.card is None else THEIR_CARDS[action.card])
        if action == STOCK:
            self._deal([game.stock[0]])

    def _follow_deal(self, game: Game) -> None:
        if len(game.log) > 1:
            return
        self._state = self._blank.clone()
        # OpenSpiel's player 0 always moves first.
        self._deal([*cards_in(game.hands[game.turn]), *cards_in(game.hands[game.dealer]), *game.discards])

    def _deal(self, cards: list[Card]) -> None:
        for card in cards:
            self._state.apply_action(THEIR_CARDS[card])
