"""Least deadwood, exactly and fast.

Runs never cross suits, so one table gives the deadwood of any single suit. Only sets tie the suits
together, and only the few ranks held three or four times can make one: those are searched.
"""

from collections.abc import Callable

from bot.engine.cards import ACES, Card, Hand, cards_in, rank_of, value_of

SUIT: Hand = 0x1FFF
"""The lowest suit. Shifted down to here, a suit's cards are its ranks."""
_NO_DISCARD = 1 << 20


def run_table(cost_of: Callable[[Card], int]) -> list[int]:
    """For every holding in one suit, the cost of the cards that are in no run."""
    costs = [0]
    for rank in range(13):
        cost = cost_of(rank)
        costs += [lower + cost for lower in costs]
    starts = (ranks & ranks >> 1 & ranks >> 2 for ranks in range(SUIT + 1))
    return [costs[ranks & ~(start | start << 1 | start << 2)] for ranks, start in enumerate(starts)]


def _discard_table(loose: list[int]) -> list[int]:
    table = [_NO_DISCARD] * (SUIT + 1)
    for rank in range(13):
        card, order = 1 << rank, (12 - rank) << 2
        for ranks in range(card, SUIT + 1):
            if ranks & card and (packed := (loose[ranks ^ card] - loose[ranks]) << 6 | order) < table[ranks]:
                table[ranks] = packed
    return table


_LOOSE = run_table(value_of)
_DISCARD = _discard_table(_LOOSE)
"""A suit's best discard, packed to sort: the change in deadwood, 4 bits of rank from the king down, and
2 bits left free for the suit."""


def without_sets(hand: Hand) -> list[Hand]:
    """What is left of a hand after each way of taking sets out of it, starting with none."""
    c, d, h, s = hand & SUIT, hand >> 13 & SUIT, hand >> 26 & SUIT, hand >> 39
    set_ranks = c & d & (h | s) | h & s & (c | d)
    rests = [hand]
    while set_ranks:
        rank = set_ranks & -set_ranks
        set_ranks ^= rank
        four = rank * ACES
        held = hand & four
        for rest in rests[:]:
            rest ^= held
            rests.append(rest)
            if held == four:
                rests += rest | rank, rest | rank << 13, rest | rank << 26, rest | rank << 39
    return rests


def deadwood(hand: Hand) -> int:
    """The least deadwood of a hand, with every card kept."""
    c, d, h, s = hand & SUIT, hand >> 13 & SUIT, hand >> 26 & SUIT, hand >> 39
    least = _LOOSE[c] + _LOOSE[d] + _LOOSE[h] + _LOOSE[s]
    if set_ranks := c & d & (h | s) | h & s & (c | d):
        return _with_sets(c, d, h, s, set_ranks, least)
    return least


def _with_sets(c: int, d: int, h: int, s: int, set_ranks: int, least: int) -> int:
    # The same search as `without_sets`, kept suit by suit: it is faster for building no list.
    while set_ranks:
        rank = set_ranks & -set_ranks
        set_ranks ^= rank
        keep = SUIT ^ rank
        cc, dd, hh, ss = c & keep, d & keep, h & keep, s & keep
        left = _LOOSE[cc] + _LOOSE[dd] + _LOOSE[hh] + _LOOSE[ss]
        if left < least:
            least = left
        if set_ranks:
            least = _with_sets(cc, dd, hh, ss, set_ranks, least)
        if c & d & h & s & rank:
            for w, x, y, z in ((c, dd, hh, ss), (cc, d, hh, ss), (cc, dd, h, ss), (cc, dd, hh, s)):
                left = _LOOSE[w] + _LOOSE[x] + _LOOSE[y] + _LOOSE[z]
                least = _with_sets(w, x, y, z, set_ranks, min(least, left))
    return least


def best_discard(hand: Hand, keep: Hand = 0) -> tuple[Card, int]:
    """The discard outside `keep` that leaves the least deadwood, and that deadwood.

    Among equals it is the highest rank, and then the first suit.
    """
    best = _NO_DISCARD
    c, d, h, s = hand & SUIT, hand >> 13 & SUIT, hand >> 26 & SUIT, hand >> 39
    for rest in without_sets(hand) if c & d & (h | s) | h & s & (c | d) else (hand,):
        if rest != hand:
            c, d, h, s = rest & SUIT, rest >> 13 & SUIT, rest >> 26 & SUIT, rest >> 39
        # Three comparisons are faster than one call to `min`.
        packed = _DISCARD[c]
        if (other := _DISCARD[d] + 1) < packed:
            packed = other
        if (other := _DISCARD[h] + 2) < packed:
            packed = other
        if (other := _DISCARD[s] + 3) < packed:
            packed = other
        packed += (_LOOSE[c] + _LOOSE[d] + _LOOSE[h] + _LOOSE[s]) << 6
        if packed < best:
            best = packed
    card, free = 13 * (best & 3) + 12 - (best >> 2 & 15), hand & ~keep
    if free >> card & 1:
        return card, best >> 6
    # The tables know only a suit's best discard, so when that one must be kept each other is tried.
    left, _, card = min((deadwood(hand ^ 1 << card), -rank_of(card), card) for card in cards_in(free))
    return card, left
