"""The rules for melds, tried every possible way on plain sets of cards. Nothing here uses the engine."""

from functools import cache
from itertools import combinations


def cards_of(mask):
    return frozenset(card for card in range(52) if mask >> card & 1)


def value(cards):
    return sum(min(card % 13 + 1, 10) for card in cards)


def is_meld(cards):
    ranks, suits = {card % 13 for card in cards}, {card // 13 for card in cards}
    is_run = len(suits) == 1 and max(ranks) - min(ranks) == len(cards) - 1
    return len(cards) >= 3 and (len(ranks) == 1 or is_run)


def groupings(cards):
    """Every way to make melds of some of the cards, as the melds and the cards left."""
    families = [[card for card in cards if card % 13 == rank] for rank in range(13)]
    families += [[card for card in cards if card // 13 == suit] for suit in range(4)]
    found = [((), cards)]
    for family in families:
        for size in range(3, len(family) + 1):
            for meld in map(frozenset, filter(is_meld, combinations(family, size))):
                found += [((*melds, meld), left - meld) for melds, left in found if meld <= left]
    return found


def least_deadwood(cards):
    return min(value(left) for _, left in groupings(cards))


def openings(melds, hand):
    """How many cards outside the hand would extend one of the melds."""
    return sum(any(is_meld(meld | {card}) for meld in melds) for card in range(52) if card not in hand)


def least_after_lay_offs(cards, table):
    @cache
    def least(left, melds):
        options = [value(left)]
        for card in left:
            for meld in melds:
                if is_meld(meld | {card}):
                    options.append(least(left - {card}, melds - {meld} | {meld | {card}}))
        return min(options)

    return min(least(left, frozenset(table)) for _, left in groupings(cards))
