"""Least deadwood, exactly and fast.

Runs never cross suits, so one table gives the deadwood of any single suit. Only sets tie the suits
together, and only the few ranks held three or four times can make one: those are searched.
"""

from bot.engine.cards import Card, Hand, cards_in, rank_of, value_of

_SUIT = 0x1FFF


def _run_table() -> list[int]:
    values = [0] * (_SUIT + 1)
    for ranks in range(1, _SUIT + 1):
        values[ranks] = values[ranks & ranks - 1] + value_of((ranks & -ranks).bit_length() - 1)
    starts = (ranks & ranks >> 1 & ranks >> 2 for ranks in range(_SUIT + 1))
    return [values[ranks & ~(start | start << 1 | start << 2)] for ranks, start in enumerate(starts)]


_LOOSE = _run_table()
"""The deadwood of one suit's ranks when only runs are made."""


def deadwood(hand: Hand) -> int:
    """The least deadwood of a hand, with every card kept."""
    c, d, h, s = hand & _SUIT, hand >> 13 & _SUIT, hand >> 26 & _SUIT, hand >> 39
    if set_ranks := c & d & (h | s) | h & s & (c | d):
        return _with_sets(c, d, h, s, set_ranks)
    return _LOOSE[c] + _LOOSE[d] + _LOOSE[h] + _LOOSE[s]


def _with_sets(c: int, d: int, h: int, s: int, set_ranks: int) -> int:
    if not set_ranks:
        return _LOOSE[c] + _LOOSE[d] + _LOOSE[h] + _LOOSE[s]
    rank = set_ranks & -set_ranks
    rest, keep = set_ranks ^ rank, ~rank
    cc, dd, hh, ss = c & keep, d & keep, h & keep, s & keep
    best = min(_with_sets(c, d, h, s, rest), _with_sets(cc, dd, hh, ss, rest))
    if c & d & h & s & rank:
        return min(
            best,
            _with_sets(c, dd, hh, ss, rest),
            _with_sets(cc, d, hh, ss, rest),
            _with_sets(cc, dd, h, ss, rest),
            _with_sets(cc, dd, hh, s, rest),
        )
    return best


def best_discard(hand: Hand, keep: Hand = 0) -> tuple[Card, int]:
    """The discard outside `keep` that leaves the least deadwood, and that deadwood.

    Among equals it is the highest rank.
    """
    left, _, card = min((deadwood(hand ^ 1 << card), -rank_of(card), card) for card in cards_in(hand & ~keep))
    return card, left
