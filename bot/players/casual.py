"""The easy and normal levels. Both look at their own cards only, and knock as soon as they can."""

from bot.engine.actions import DISCARDS, TAKE, Action
from bot.engine.cards import DECK, Card, cards_in, hand_of, rank_of, value_of
from bot.engine.state import Phase
from bot.engine.views import SeatView
from bot.players.shapes import burden, burden_after_discard, paired, unmatched

_PAIR_WORTH = 2
"""The deadwood that normal will carry to keep a card that is one draw from a meld."""
_EASY_CHOICES = 4
_EASY_SLACK = 4
"""Easy throws one of its few highest unmatched cards, at most this many points below the highest."""


def easy(view: SeatView) -> Action:
    """Melds what it can, but gives no thought to which of its high cards to throw."""
    if view.public.phase is not Phase.DISCARD:
        return _draw(view)
    if (knock := view.best_knock()) in view.legal:
        return knock
    loose = _loose_cards(view)[:_EASY_CHOICES]
    high = [card for card in loose if value_of(card) >= value_of(loose[0]) - _EASY_SLACK]
    # As good as a die, and the same whenever the same view comes up.
    return DISCARDS[high[(view.hand + view.public.decision) % 1009 % len(high)]]


def normal(view: SeatView) -> Action:
    """Throws its highest unmatched card, but would rather keep one that a live card could meld."""
    if view.public.phase is not Phase.DISCARD:
        return _draw(view)
    if (knock := view.best_knock()) in view.legal:
        return knock
    loose = _loose_cards(view)
    hopeful = paired(unmatched(view.hand), DECK & ~view.hand & ~hand_of(view.public.discards))
    return DISCARDS[max(loose, key=lambda card: value_of(card) - _PAIR_WORTH * (hopeful >> card & 1))]


def _draw(view: SeatView) -> Action:
    upcard = view.public.upcard
    if TAKE in view.legal and upcard is not None:
        hand = view.hand | 1 << upcard
        if not unmatched(hand) >> upcard & 1 and burden_after_discard(hand) < burden(view.hand):
            return TAKE
    return next(action for action in view.legal if action != TAKE)


def _loose_cards(view: SeatView) -> list[Card]:
    """The unmatched cards that may be thrown, highest first; failing those, the discard that hurts least."""
    cards = [card for card in cards_in(unmatched(view.hand)) if card != view.locked]
    return sorted(cards, key=rank_of, reverse=True) or [view.best_discard()[0]]
