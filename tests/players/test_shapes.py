import random

from bot.engine import deadwood
from bot.engine.cards import DECK, cards_in, hand_of, total_value
from bot.engine.melds import arrange, melds_in
from bot.engine.solver import best_discard
from bot.players.shapes import burden, burden_after_discard, fitting, paired, ranked_discards, unmatched


def hands(size, count=150):
    """From crowded to sparse, and across the seam between kings and aces."""
    chance = random.Random(size)
    for _ in range(count):
        lowest, ranks = chance.randrange(13), chance.choice([3, 4, 6, 13])
        cards = [13 * suit + (lowest + step) % 13 for suit in range(4) for step in range(ranks)]
        yield hand_of(chance.sample(cards, size))


def in_a_meld(card, hand):
    return any(meld >> card & 1 for meld in melds_in(hand | 1 << card))


def test_a_burden_holds_the_least_deadwood_and_its_number_of_cards():
    for hand in hands(10):
        loose = unmatched(hand)
        assert divmod(burden(hand), 16) == (arrange(hand).deadwood, loose.bit_count())
        assert (total_value(loose), deadwood(hand ^ loose)) == (deadwood(hand), 0)


def test_the_best_discard_is_the_best_of_trying_each():
    for hand in hands(11):
        assert burden_after_discard(hand) == min(burden(hand ^ 1 << card) for card in cards_in(hand))
        left, card = ranked_discards(hand, None)[0]
        assert best_discard(hand) == (card, left)
        second_left, second = ranked_discards(hand, card)[0]
        assert best_discard(hand, 1 << card) == (second, second_left)


def test_fitting_cards_are_those_that_make_a_meld():
    for hand in hands(7, 60):
        assert fitting(hand) == hand_of(card for card in cards_in(DECK ^ hand) if in_a_meld(card, hand))


def test_paired_cards_are_one_unseen_card_from_a_meld():
    chance = random.Random(3)
    for hand in hands(6, 60):
        loose, unseen = unmatched(hand), DECK & ~hand & chance.getrandbits(52)
        melds = [meld for out in cards_in(unseen) for meld in melds_in(loose | 1 << out)]
        assert paired(loose, unseen) == hand_of(card for meld in melds for card in cards_in(meld & loose))
