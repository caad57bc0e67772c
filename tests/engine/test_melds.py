import json
import random
from pathlib import Path

import pytest

from bot.engine import deadwood, parse_hand
from bot.engine.cards import code, hand_of
from bot.engine.melds import arrange, defend
from bot.engine.solver import best_discard
from tests.engine import brute_force
from tests.engine.brute_force import cards_of
from tests.engine.positions import format_hand

CASES = Path(__file__).parents[1] / "data" / "deadwood.jsonl"


def tangled_cards(rng, count):
    """Cards from a few neighbouring ranks, round the corner too, so that melds overlap."""
    first, ranks = rng.randrange(13), rng.choice([n for n in (3, 4, 5, 6, 7, 9, 13) if 4 * n >= count])
    return rng.sample([13 * suit + (first + step) % 13 for suit in range(4) for step in range(ranks)], count)


def tangled_hands(seed, count, sizes=(7, 8, 10, 11)):
    rng = random.Random(seed)
    return [hand_of(tangled_cards(rng, rng.choice(sizes))) for _ in range(count)]


def melds_of(arrangement):
    return [format_hand(meld) for meld in arrangement.melds]


def against(hand, *table):
    arranged = defend(parse_hand(hand), [parse_hand(meld) for meld in table])
    return melds_of(arranged), [(code(it.card), it.meld) for it in arranged.lay_offs]


def test_every_recorded_hand_has_its_deadwood():
    cases = [json.loads(line) for line in CASES.read_text().splitlines()]
    assert len(cases) == 300
    for case in cases:
        hand = parse_hand(case["hand"])
        assert deadwood(hand) == arrange(hand).deadwood == case["deadwood"], case


@pytest.mark.parametrize(
    ("hand", "least"),
    [
        pytest.param("Ac 2d 9h Ts Jc Qd Kh", 52, id="ace is one, pips their number, faces ten"),
        pytest.param("Ah 2h 3h", 0, id="the ace is low"),
        pytest.param("Qh Kh Ah", 21, id="the ace is never high"),
        pytest.param("Kh Ah 2h", 13, id="a run turns no corner"),
        pytest.param("Qc Kc Ad 2d", 23, id="a run does not go on into the next suit"),
        pytest.param("5c 6d 7c", 18, id="a run has one suit"),
        pytest.param("5c 5d 8h 9h", 27, id="two cards are no meld"),
        pytest.param("5c 5d 5h 9c 9d 9h 9s", 0, id="a set is three or four"),
        pytest.param("As 2s 3s 4s 5s 6s 7s 8s 9s Ts Js", 0, id="a run has any length"),
        pytest.param("5c 5d 5h 6h 7h", 10, id="a card is in one meld"),
        pytest.param("5c 5d 5s 5h 6h 7h", 0, id="four of a kind can spare one"),
        pytest.param("7d 8d 9d Td 3c 3h 3s Kc 2h 4s", 16, id="one card from a knock"),
        pytest.param("Jc 9d 8s 6d Js 8h Td 8d 7d Jd", 16, id="overlapping melds"),
    ],
)
def test_deadwood(hand, least):
    assert deadwood(parse_hand(hand)) == arrange(parse_hand(hand)).deadwood == least


def test_the_discard_is_chosen_together_with_the_melds():
    card, left = best_discard(parse_hand("5s 2c 3c 4c 5c 2d 3d 4d 3h 4h 5h"))
    assert (code(card), left) == ("5s", 0)


def test_equal_discards_go_to_the_highest_rank_and_then_the_first_suit():
    card, left = best_discard(parse_hand("Tc Qd Kh Ks 2c"))
    assert (code(card), left) == ("Kh", 32)


def test_deadwood_agrees_with_brute_force():
    for hand in tangled_hands(1, 3000):
        assert deadwood(hand) == brute_force.least_deadwood(cards_of(hand)), format_hand(hand)


def test_the_best_discard_agrees_with_brute_force_and_spares_a_kept_card():
    for hand in tangled_hands(2, 300, sizes=(8, 11)):
        cards = cards_of(hand)
        leaves = {card: brute_force.least_deadwood(cards - {card}) for card in cards}
        best, left = best_discard(hand)
        assert left == leaves.pop(best) <= min(leaves.values()), format_hand(hand)
        second, left = best_discard(hand, keep=1 << best)
        assert left == leaves[second] == min(leaves.values()), format_hand(hand)


def test_a_knocker_gets_the_least_deadwood_and_then_the_fewest_openings():
    choices_that_mattered = 0
    for hand in tangled_hands(3, 1000):
        cards, arranged = cards_of(hand), arrange(hand)
        options = brute_force.groupings(cards)
        least = min(brute_force.value(left) for _, left in options)
        best = {
            frozenset(melds): brute_force.openings(melds, cards)
            for melds, left in options
            if brute_force.value(left) == least
        }
        assert best[frozenset(map(cards_of, arranged.melds))] == min(best.values()), format_hand(hand)
        assert sum(arranged.melds) + arranged.unmatched == hand
        choices_that_mattered += len(set(best.values())) > 1
    assert choices_that_mattered > 20


def test_a_defender_gets_the_least_deadwood_by_legal_lay_offs():
    rng, lay_offs = random.Random(4), 0
    for _ in range(1000):
        size, others = rng.choice([(10, 1), (7, 1), (7, 2), (7, 3)])
        cards = tangled_cards(rng, size * (others + 1))
        hand, *laid = (hand_of(cards[seat :: others + 1]) for seat in range(others + 1))
        masks = [meld for other in laid for meld in arrange(other).melds]
        table, arranged = [cards_of(meld) for meld in masks], defend(hand, masks)
        assert arranged.deadwood == brute_force.least_after_lay_offs(cards_of(hand), table)
        assert all(brute_force.is_meld(cards_of(meld)) for meld in arranged.melds)
        assert (
            sum(arranged.melds) + arranged.unmatched + sum(1 << it.card for it in arranged.lay_offs) == hand
        )
        for lay_off in arranged.lay_offs:
            table[lay_off.meld] |= {lay_off.card}
            assert brute_force.is_meld(table[lay_off.meld])
            lay_offs += 1
    assert lay_offs > 300


class TestTieBreaksThatStoredGamesDependOn:
    def test_a_knocker_prefers_the_meld_that_fewer_cards_extend(self):
        assert melds_of(arrange(parse_hand("6c 7c 8c 7d 7h"))) == ["7c 7d 7h"]

    def test_cards_in_their_own_hand_do_not_count_as_extending(self):
        arranged = arrange(parse_hand("4c 5c 6c 7c 4d 7d 5h 7h 5s 7s"))
        assert melds_of(arranged) == ["4c 5c 6c", "7c 7d 7h 7s"]

    def test_then_fewer_melds(self):
        assert melds_of(arrange(parse_hand("2c 3c 4c 5c 6c 7c"))) == ["2c 3c 4c 5c 6c 7c"]

    def test_then_the_lowest_melds(self):
        assert melds_of(arrange(parse_hand("Jc Qc Kc Kd Kh"))) == ["Jc Qc Kc"]
        assert melds_of(arrange(parse_hand("Js Qs Ks Kc Kd"))) == ["Kc Kd Ks"]

    def test_a_defender_prefers_a_meld_to_as_many_lay_offs(self):
        assert against("5s 6s 7s", "2s 3s 4s") == (["5s 6s 7s"], [])

    def test_then_fewer_melds_of_their_own(self):
        assert against("2c 3c 4c 5c 6c 7c") == (["2c 3c 4c 5c 6c 7c"], [])

    def test_then_their_lowest_melds(self):
        assert against("6c 7c 8c 7d 7h") == (["6c 7c 8c"], [])

    def test_a_card_goes_on_a_run_before_a_set(self):
        assert against("5s", "5c 5d 5h", "2s 3s 4s") == ([], [("5s", 1)])

    def test_a_card_between_two_runs_goes_on_the_one_laid_first(self):
        assert against("5s", "6s 7s 8s", "2s 3s 4s") == ([], [("5s", 0)])
        assert against("5s", "2s 3s 4s", "6s 7s 8s") == ([], [("5s", 0)])

    def test_a_chain_grows_outwards_low_end_first(self):
        assert against("3s 4s 8s 9s", "5s 6s 7s") == ([], [("4s", 0), ("8s", 0), ("3s", 0), ("9s", 0)])


def test_lay_offs_chain_and_stop_short_of_a_card_that_a_set_needs():
    assert against("5s 6s 7s 7c 7d", "2s 3s 4s") == (["7c 7d 7s"], [("5s", 0), ("6s", 0)])


def test_a_defender_breaks_up_a_set_only_when_that_leaves_less():
    assert against("4s 4c 4d 5s", "As 2s 3s") == (["4c 4d 4s"], [])
    melds, lay_offs = against("4s 4c 4d 5s 5c", "As 2s 3s", "Ac 2c 3c")
    assert (melds, lay_offs) == ([], [("4s", 0), ("5s", 0), ("4c", 1), ("5c", 1)])


def test_nothing_is_laid_off_round_the_corner_or_into_the_next_suit():
    assert against("Ac Ad", "Jc Qc Kc") == against("Kc Kd", "Ad 2d 3d") == ([], [])
