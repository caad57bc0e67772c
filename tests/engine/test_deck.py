"""The shuffle is fair."""

from collections import Counter
from math import sqrt

import pytest

from bot.engine import PRESETS
from bot.engine.deck import cut_for_deal, shuffled
from bot.engine.play import new_game
from tests.engine.positions import seed


def deviations(counts, cells, freedom):
    """How many standard deviations chi-square lies from its mean, by Wilson and Hilferty's cube root."""
    expected = counts.total() / cells
    chi_square = sum(count**2 for count in counts.values()) / expected - counts.total()
    variance = 2 / (9 * freedom)
    return abs((chi_square / freedom) ** (1 / 3) - 1 + variance) / sqrt(variance)


def test_every_card_is_equally_likely_in_every_place():
    counts = Counter(pair for number in range(2600) for pair in enumerate(shuffled(seed(number), "deal 1")))
    # Rows and columns of a permutation are tied together, which makes the mean 52 * 51.
    assert deviations(counts, 52 * 52, 52 * 51) < 3.5


def test_every_order_is_equally_likely_from_one_deal_to_the_next():
    counts = Counter(shuffled(seed(0), f"deal {deal}", range(5)) for deal in range(12_000))
    assert deviations(counts, 120, 119) < 3.5


def test_every_seat_is_equally_likely_to_win_the_cut():
    assert deviations(Counter(cut_for_deal(seed(number), 4)[1] for number in range(1200)), 4, 3) < 3.5


def test_every_byte_of_the_seed_counts():
    seeds = [bytes(32), *(bytes(at) + b"\1" + bytes(31 - at) for at in range(32))]
    assert len({shuffled(it, "deal 1") for it in seeds}) == 33


def test_a_short_seed_is_refused():
    with pytest.raises(ValueError, match="32 bytes"):
        new_game(PRESETS["classic"], 2, b"short")
