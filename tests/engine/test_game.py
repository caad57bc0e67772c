"""From one hand to the next, and every way that a game ends."""

import pytest
from msgspec.structs import replace

from bot.engine import PRESETS
from bot.engine.actions import RESIGN, STOCK, STOP
from bot.engine.cards import cards_in
from bot.engine.errors import IllegalMove
from bot.engine.play import apply, new_game
from bot.engine.state import Ending, HandResult, Phase, Void
from tests.engine.positions import (
    EQUAL,
    FOUR_HANDS,
    GIN,
    NINETEEN,
    SEVEN,
    THIRTY_AGAINST_GIN,
    THREE,
    WITH_BONUSES,
    choices,
    dealt,
    every_card,
    idle_hand,
    idle_turn,
    knocked,
    play,
    position,
    seed,
)

VOID = HandResult(1, (0, 0), void=Void.WALL)
[WON] = knocked("modern", SEVEN, NINETEEN).results
[LOST] = knocked("modern", NINETEEN, SEVEN, turn=1).results
[UNDERCUT] = knocked("modern", SEVEN, THREE).results


def gin(rules, **details):
    return knocked(rules, GIN, THIRTY_AGAINST_GIN, **details)


@pytest.mark.parametrize("hands", [(SEVEN, NINETEEN), FOUR_HANDS[:3], FOUR_HANDS])
@pytest.mark.parametrize("dealer", [0, 1])
def test_the_deal_passes_to_the_left_and_starts_a_clean_hand(hands, dealer):
    before = knocked("party", *hands, dealer=dealer, turns=9)
    game = play(before, "deal")
    assert (game.dealer, game.deal, game.totals) == ((dealer + 1) % len(hands), 2, before.totals)
    assert (game.turns, game.face_down, len(game.log)) == (0, None, 1)
    assert game.stock != dealt("party", len(hands)).stock


@pytest.mark.parametrize(
    ("rules", "target", "scores"),
    [("classic", 100, 50), ("modern", 100, 55), ("oklahoma", 150, 55), ("straight", 100, 55)],
)
def test_the_first_to_the_target_wins(rules, target, scores):
    assert gin(rules, totals=(target - scores - 1, 0)).outcome is None
    game = gin(rules, totals=(target - scores, 20))
    assert (game.phase, game.outcome.ending) == (Phase.OVER, Ending.TARGET)
    assert (game.outcome.behind, game.outcome.places) == ((0, target - 20), (1, 2))


def test_a_defender_on_90_wins_the_game_by_an_undercut():
    outcome = knocked("classic", SEVEN, THREE, totals=(99, 90)).outcome
    assert (outcome.winners, outcome.totals) == ((1,), (99, 104))


def test_party_ends_after_three_hands_and_the_lowest_total_wins():
    assert knocked("party", SEVEN, NINETEEN, results=(WON,), totals=(400, 0)).outcome is None
    outcome = knocked("party", SEVEN, NINETEEN, results=(WON, WON), totals=(40, 0)).outcome
    assert (outcome.ending, outcome.winners, outcome.behind) == (Ending.HANDS, (1,), (28, 0))


def test_a_void_hand_is_not_a_hand_played():
    assert knocked("party", SEVEN, NINETEEN, results=(WON, VOID, VOID)).outcome is None


def test_with_penalties_whoever_reaches_the_target_ends_the_game_and_loses():
    outcome = knocked(PRESETS["party"].lasting(50, None), SEVEN, NINETEEN, totals=(10, 38)).outcome
    assert (outcome.ending, outcome.winners) == (Ending.TARGET, (0,))


def test_a_game_of_so_many_hands_has_no_target():
    assert gin(PRESETS["classic"].lasting(None, 2), totals=(500, 0)).outcome is None


def test_equal_best_totals_share_the_win():
    outcome = knocked(PRESETS["classic"].lasting(None, 1), SEVEN, EQUAL).outcome
    assert (outcome.winners, outcome.places) == ((0, 1), (1, 1))
    outcome = knocked(PRESETS["party"].lasting(None, 1), *FOUR_HANDS, totals=(2, 0, 0, 0)).outcome
    assert (outcome.totals, outcome.winners, outcome.places) == ((2, 2, 12, 34), (0, 1), (1, 1, 3, 4))


@pytest.mark.parametrize("rules", PRESETS)
def test_five_void_hands_in_a_row_end_the_game_as_it_stands(rules):
    game = idle_hand(replace(dealt(rules), totals=(30, 10)))
    for _ in range(4):
        assert game.outcome is None
        game = idle_hand(play(game, "deal"))
    assert (game.outcome.ending, game.outcome.totals) == (Ending.VOID_HANDS, (30, 10))
    assert game.outcome.winners == ((1,) if rules == "party" else (0,))


def test_a_scored_hand_breaks_a_run_of_voids():
    results = (VOID, VOID, WON, VOID, VOID, VOID)
    assert idle_turn(position("classic", SEVEN, NINETEEN, stock=3, results=results)).outcome is None


@pytest.mark.parametrize("rules", PRESETS)
def test_the_100th_deal_is_the_last(rules):
    assert gin(rules, deal=99).outcome is None
    assert gin(rules, deal=100).outcome.ending is Ending.DEALS
    assert idle_turn(position(rules, SEVEN, NINETEEN, deal=100, turns=199)).outcome.ending is Ending.DEALS


@pytest.mark.parametrize("rules", WITH_BONUSES)
class TestEndBonuses:
    def test_are_100_for_the_game_and_25_for_each_hand_won(self, rules):
        outcome = gin(rules, totals=(99, 41), results=(WON, LOST, VOID, UNDERCUT, WON)).outcome
        assert outcome.bonuses == (175, 50)
        assert (outcome.totals, outcome.behind) == ((154, 41), (0, 113))

    def test_the_game_is_worth_200_if_the_loser_won_no_hand(self, rules):
        assert gin(rules, totals=(99, 0), results=(WON, VOID)).outcome.bonuses == (250, 0)

    def test_never_change_the_winner(self, rules):
        outcome = gin(rules, totals=(95, 96), results=(LOST,) * 8).outcome
        assert (outcome.winners, outcome.bonuses) == ((0,), (125, 200))

    def test_a_shared_win_is_no_shutout(self, rules):
        outcome = gin(PRESETS[rules].lasting(None, 2), totals=(0, 55), results=(LOST,)).outcome
        assert outcome.bonuses == (125, 125)


@pytest.mark.parametrize("rules", ["classic", "party"])
def test_the_other_presets_have_no_end_bonuses(rules):
    assert gin(rules, totals=(99, 0), results=(WON, WON)).outcome.bonuses == (0, 0)


def in_phase(phase, hands):
    game = position("party", *hands)
    return play(game, *{"draw": [], "discard": ["stock"], "showdown": ["stock", "knock Js"]}[phase])


TWO_SEATS = {
    "cut": new_game(PRESETS["classic"], 2, seed(0)),
    "offer": dealt("modern"),
    **{phase: in_phase(phase, (SEVEN, NINETEEN)) for phase in ("draw", "discard", "showdown")},
}


@pytest.mark.parametrize("phase", TWO_SEATS)
@pytest.mark.parametrize("leaver", [0, 1])
def test_with_two_seats_a_forfeit_loses_whatever_the_score(phase, leaver):
    assert TWO_SEATS[phase].phase == phase
    outcome = apply(replace(TWO_SEATS[phase], totals=(80, 5)), leaver, RESIGN).outcome
    assert (outcome.ending, outcome.winners, outcome.bonuses) == (Ending.FORFEIT, (1 - leaver,), (0, 0))
    assert (outcome.behind[leaver], outcome.places[leaver]) == (None, 2)


@pytest.mark.parametrize("phase", ["draw", "discard", "showdown"])
@pytest.mark.parametrize("hands", [FOUR_HANDS[:3], FOUR_HANDS])
class TestAForfeitAtALargerTable:
    def test_out_of_turn_leaves_the_open_decision_alone(self, phase, hands):
        before = in_phase(phase, hands)
        game = apply(before, 1, RESIGN)
        assert (game.turn, game.phase, game.decision) == (0, before.phase, before.decision)
        assert choices(game) == choices(before)

    def test_in_turn_hands_the_move_to_the_left(self, phase, hands):
        before = in_phase(phase, hands)
        game = play(before, "resign")
        assert (game.turn, game.decision) == (1, before.decision + 1)
        assert choices(game) == ({"deal"} if phase == "showdown" else {"stock", "take"})
        assert (game.stock, game.discards) == (before.stock, before.discards)

    def test_bars_the_leaver_from_any_move(self, phase, hands):
        game = play(in_phase(phase, hands), "resign")
        for action in (STOCK, RESIGN, STOP):
            with pytest.raises(IllegalMove, match="not playing"):
                apply(game, 0, action)

    def test_by_all_but_one_makes_that_one_the_winner(self, phase, hands):
        game = replace(in_phase(phase, hands), totals=(0, 90, 0, 0)[: len(hands)])
        for seat in (0, *range(2, len(hands))):
            assert game.outcome is None
            game = apply(game, seat, RESIGN)
        assert (game.outcome.ending, game.outcome.winners) == (Ending.FORFEIT, (1,))
        assert sorted(game.outcome.places) == [1] + [len(hands)] * (len(hands) - 1)


class TestAfterSomeoneLeaves:
    def test_their_turn_is_skipped(self):
        assert idle_turn(apply(position("party", *FOUR_HANDS), 1, RESIGN)).turn == 2

    def test_their_cards_stay_out_of_a_reshuffle(self):
        game = play(position("party", *FOUR_HANDS, stock=3), "stock", "resign")
        assert len(game.stock) == 52 - 29 - 1
        assert not set(game.stock) & set(cards_in(game.hands[0]))

    def test_they_take_no_part_in_the_showdown(self):
        [result] = knocked("party", *FOUR_HANDS, forfeited=(1,)).results
        assert (result.seats, result.points) == ((0, 2, 3), (0, 0, 12, 34))

    def test_they_neither_deal_nor_are_dealt_and_two_players_still_hold_seven(self):
        game = play(knocked("party", *FOUR_HANDS[:3], dealer=0, forfeited=(1,)), "deal")
        assert (game.dealer, game.turn) == (2, 0)
        assert [hand.bit_count() for hand in game.hands] == [7, 0, 7]
        assert every_card(game) == list(range(52))

    def test_their_void_hand_is_dealt_again_from_their_left(self):
        game = idle_turn(position("party", *FOUR_HANDS, dealer=2, forfeited=(2,), turns=199))
        assert play(game, "deal").dealer == 3

    def test_with_the_only_discard_the_next_player_draws_from_the_stock(self):
        game = play(position("party", *FOUR_HANDS), "take", "resign")
        assert (game.upcard, game.locked, choices(game)) == (None, None, {"stock"})
        with pytest.raises(IllegalMove, match="pile is empty"):
            play(game, "take")

    def test_they_come_last_even_with_the_best_total(self):
        rules = PRESETS["party"].lasting(None, 1)
        outcome = knocked(rules, *FOUR_HANDS, forfeited=(1,), totals=(5, 0, 5, 5)).outcome
        assert (outcome.behind, outcome.places) == ((0, None, 12, 34), (1, 4, 2, 3))


def test_a_stopped_game_stands_as_it_is():
    outcome = play(position("party", *FOUR_HANDS, totals=(9, 0, 4, 30), forfeited=(1,)), "stop").outcome
    assert (outcome.ending, outcome.behind) == (Ending.STOPPED, (5, None, 0, 26))


@pytest.mark.parametrize("action", ["stock", "deal", "resign", "stop"])
def test_nothing_happens_after_the_end(action):
    game = gin("classic", totals=(99, 0))
    assert choices(game) == set()
    with pytest.raises(IllegalMove, match="game is over"):
        play(game, action)


def test_every_move_in_turn_opens_a_new_decision():
    game = new_game(PRESETS["classic"], 2, seed(0))
    for number, action in enumerate(["pass", "pass", "pass", "stock", "resign"], 1):
        game = play(game, action)
        assert game.decision == len(game.moves) == number
