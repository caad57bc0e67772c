"""Arrange a hand into melds, lay-offs and deadwood.

Stored games replay through these orders, so no tie-break here may ever change.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from bot.engine.cards import ACES, DECK, Card, Hand, cards_in, rank_of, total_value

_KINGS = ACES << 12


class LayOff(Struct, frozen=True):
    card: Card
    meld: int
    """Which of the melds on the table it joined, counted in the order they were laid down."""


class Arrangement(Struct, frozen=True):
    melds: tuple[Hand, ...]
    unmatched: Hand
    lay_offs: tuple[LayOff, ...] = ()

    @property
    def deadwood(self) -> int:
        return total_value(self.unmatched)


def is_set(meld: Hand) -> bool:
    """Whether a meld is a set rather than a run."""
    return not meld & meld >> 1


def extensions(meld: Hand) -> Hand:
    """The single cards that would make a meld longer."""
    if is_set(meld):
        return ACES << rank_of(meld.bit_length() - 1) & ~meld
    return ((meld & ~_KINGS) << 1 | (meld & ~ACES) >> 1) & ~meld & DECK


def melds_in(hand: Hand) -> list[Hand]:
    """Every set and run that the hand holds, overlapping or not, in ascending order."""
    melds = []
    for rank in range(13):
        same = hand & ACES << rank
        if same.bit_count() >= 3:
            melds.append(same)
        if same.bit_count() == 4:
            melds += [same ^ 1 << card for card in cards_in(same)]
    for first in cards_in(hand):
        run, card = 1 << first, first + 1
        while rank_of(card) and hand >> card & 1:
            run |= 1 << card
            card += 1
            if card - first >= 3:
                melds.append(run)
    return sorted(melds)


@lru_cache(maxsize=4096)
def arrange(hand: Hand) -> Arrangement:
    """A knocker's arrangement, which is also how a hand is shown to its holder.

    The order: least deadwood, fewest outside cards that would extend a meld, fewest melds, and then
    the lowest melds, comparing their masks in ascending order.
    """

    def order(option: Arrangement) -> tuple[int, int, int, tuple[Hand, ...]]:
        open_to = 0
        for meld in option.melds:
            open_to |= extensions(meld)
        return option.deadwood, (open_to & ~hand).bit_count(), len(option.melds), option.melds

    return min((Arrangement(melds, rest) for melds, rest in _groupings(hand, melds_in(hand))), key=order)


def defend(hand: Hand, table: Sequence[Hand]) -> Arrangement:
    """A defender's arrangement against the melds on the table, where 0 stands for a closed meld.

    The order: least deadwood, fewest lay-offs, fewest melds, and then the lowest melds.
    """
    options = (_lay_off(melds, rest, table) for melds, rest in _groupings(hand, melds_in(hand)))
    return min(options, key=lambda it: (it.deadwood, len(it.lay_offs), len(it.melds), it.melds))


def _groupings(hand: Hand, melds: Sequence[Hand]) -> Iterator[tuple[tuple[Hand, ...], Hand]]:
    """Every choice of melds that share no card, with the cards left over."""
    yield (), hand
    for index, meld in enumerate(melds):
        if hand & meld == meld:
            for others, rest in _groupings(hand ^ meld, melds[index + 1 :]):
                yield (meld, *others), rest


def _lay_off(melds: tuple[Hand, ...], rest: Hand, table: Sequence[Hand]) -> Arrangement:
    # Runs go first: a card on a run can open the way for the next, and a card on a set cannot.
    lay_offs = []
    for index, meld in sorted(enumerate(table), key=lambda item: is_set(item[1])):
        while meld and (fitting := extensions(meld) & rest):
            lay_offs += [LayOff(card, index) for card in cards_in(fitting)]
            meld |= fitting
            rest ^= fitting
    return Arrangement(melds, rest, tuple(lay_offs))
