"""Stored games are replayed from their seed and moves, so no value in this file may ever change."""

import hashlib
import hmac

import msgspec

from bot.engine import PRESETS, Rules
from bot.engine.actions import parse_move
from bot.engine.cards import code
from bot.engine.deck import seed_hash, shuffled
from bot.engine.play import new_game, replay
from tests.engine.positions import format_hand, idle_turn

SEED = bytes(range(32))


def written(cards):
    return " ".join(map(code, cards))


def replayed(rules, seats, moves):
    stored = [parse_move(move.strip()) for move in moves.split(",")]
    return replay(msgspec.json.decode(rules, type=Rules), seats, SEED, stored)


def test_the_hash_of_the_seed():
    assert seed_hash(SEED) == "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd"


def test_a_shuffle_is_the_cards_in_the_order_of_their_hmac():
    keys = {hmac.new(SEED, b"deal 7:%d" % card, hashlib.sha256).hexdigest(): card for card in range(52)}
    assert list(shuffled(SEED, "deal 7")) == [keys[key] for key in sorted(keys)]


def test_the_cut_and_the_deal():
    game = new_game(PRESETS["party"], 4, SEED)
    assert [written(card for _, card in drawn) for drawn in game.cut] == ["Ks Jc Kc 2d", "Ac 3c"]
    assert game.dealer == 2
    assert [format_hand(hand) for hand in game.hands] == [
        "9c Tc 2d 4d 6d 7h 5s",
        "7c Kc Kd Ah 3h Th As",
        "3c 5c Jc 3d Jd 2h 6h",
        "Ac 4c 8c Qc 7d 3s 4s",
    ]
    assert written(game.discards) == "Ts"
    assert written(game.stock) == "Qd Jh 4h 5d 8s 8h Ks 2s Ad Qh 5h Js 9h Kh 6s Qs 7s Td 6c 8d 9s 2c 9d"


def test_the_reshuffle():
    game = new_game(PRESETS["party"], 4, SEED)
    for _ in range(21):
        game = idle_turn(game)
    assert written(game.stock) == "Qs Td 2c 5d 9h 7s Qd 6s Ad Ts 8d 2s 9d 5h 4h Js Qh Jh 8s 6c 8h Kh Ks"


def test_a_whole_classic_game():
    rules = """
        {"name":"classic", "max_seats":2, "cut_winner_chooses":true, "upcard_offered":true,
        "knock_limit":10, "upcard_sets_limit":false, "spade_doubles":false, "reshuffle":false,
        "scoring":"awards", "gin_bonus":20, "big_gin_bonus":null, "undercut_bonus":10,
        "ties_undercut":false, "target":100, "hands":null, "game_bonus":0, "hand_bonus":0}
    """
    moves = """
        0 deal, 1 pass, 0 pass, 1 stock, 1 discard Kd, 0 stock, 0 discard Kc, 1 stock, 1 discard Jc, 0 take,
        0 discard Jd, 1 stock, 1 discard Th, 0 stock, 0 discard 9c, 1 take, 1 discard 7d, 0 stock,
        0 discard Jc, 1 stock, 1 knock 4c, 1 deal, 0 pass, 1 take, 1 discard Kd, 0 stock, 0 discard Jd,
        1 stock, 1 discard Qh, 0 stock, 0 discard Js, 1 stock, 1 discard Ks, 0 stock, 0 discard Td, 1 stock,
        1 discard Jh, 0 stock, 0 discard 9s, 1 stock, 1 discard 9d, 0 stock, 0 discard Jc, 1 stock,
        1 discard Th, 0 stock, 0 discard 8c, 1 take, 1 discard 8h, 0 stock, 0 discard 7s, 1 take,
        1 discard 8c, 0 stock, 0 discard 4s, 1 stock, 1 knock 5c, 0 deal, 1 pass, 0 pass, 1 stock,
        1 discard Ks, 0 stock, 0 discard Qc, 1 stock, 1 discard Tc, 0 take, 0 discard 9d, 1 stock,
        1 discard Jc, 0 stock, 0 discard Js, 1 stock, 1 discard 8h, 0 stock, 0 discard Kd, 1 stock,
        1 discard 7s, 0 stock, 0 discard 7c, 1 stock, 1 knock 3d, 1 deal, 0 take, 0 discard 9h, 1 stock,
        1 discard Kh, 0 stock, 0 discard 8c, 1 take, 1 discard 2c, 0 take, 0 discard 8d, 1 take,
        1 discard Qs, 0 stock, 0 discard 9d, 1 take, 1 knock 9s, 0 deal, 1 take, 1 discard 8h, 0 stock,
        0 discard Kh, 1 stock, 1 discard Kc, 0 stock, 0 discard Ks, 1 stock, 1 discard Qc, 0 stock,
        0 discard 2d, 1 take, 1 discard Jh, 0 stock, 0 discard Qd, 1 stock, 1 knock 6c
    """
    game = replayed(rules, 2, moves)
    assert [result.points for result in game.results] == [(0, 28), (0, 19), (0, 17), (0, 30), (0, 52)]
    assert (game.outcome.ending, game.outcome.totals) == ("target", (0, 146))
    assert (game.outcome.behind, game.outcome.bonuses) == ((146, 0), (0, 0))


def test_a_whole_party_game_that_one_player_leaves():
    rules = """
        {"name":"party", "max_seats":4, "cut_winner_chooses":false, "upcard_offered":false, "knock_limit":9,
        "upcard_sets_limit":false, "spade_doubles":false, "reshuffle":true, "scoring":"penalties",
        "gin_bonus":25, "big_gin_bonus":null, "undercut_bonus":25, "ties_undercut":false, "target":null,
        "hands":3, "game_bonus":0, "hand_bonus":0}
    """
    moves = """
        3 stock, 3 discard Qc, 0 stock, 0 discard Jh, 1 stock, 1 discard Kc, 2 stock, 2 discard Jc, 3 stock,
        3 discard 8c, 0 take, 0 discard 7h, 1 stock, 1 discard Kd, 2 stock, 2 discard Ks, 3 stock,
        3 discard Qd, 0 stock, 0 discard 6d, 1 stock, 1 discard Qh, 2 stock, 2 discard Jd, 3 stock,
        3 discard Js, 0 stock, 0 discard 9h, 1 take, 1 knock 7c, 3 deal, 0 stock, 0 discard Ks, 1 take,
        1 discard Kd, 1 resign, 2 stock, 2 knock Th, 0 deal, 2 stock, 2 discard 7h, 3 stock, 3 discard Qc,
        0 stock, 0 discard Ks, 2 stock, 2 discard Ad, 3 take, 3 discard 8h, 0 stock, 0 discard Jc, 2 stock,
        2 discard Kd, 3 stock, 3 knock 6d
    """
    game = replayed(rules, 4, moves)
    assert [result.points for result in game.results] == [(0, 34, 14, 20), (25, 0, 0, 25), (22, 0, 24, 0)]
    assert (game.outcome.ending, game.outcome.totals) == ("hands", (47, 34, 38, 45))
    assert (game.outcome.behind, game.outcome.bonuses) == ((9, None, 0, 7), (0, 0, 0, 0))


def test_a_whole_oklahoma_game_with_end_bonuses():
    rules = """
        {"name":"oklahoma", "max_seats":2, "cut_winner_chooses":false, "upcard_offered":true,
        "knock_limit":10, "upcard_sets_limit":true, "spade_doubles":true, "reshuffle":false,
        "scoring":"awards", "gin_bonus":25, "big_gin_bonus":31, "undercut_bonus":25, "ties_undercut":true,
        "target":50, "hands":null, "game_bonus":100, "hand_bonus":25}
    """
    moves = """
        1 pass, 0 pass, 1 stock, 1 discard Kd, 0 stock, 0 discard Kc, 1 stock, 1 discard Jc, 0 take,
        0 discard Jd, 1 stock, 1 discard Th, 0 stock, 0 discard 5s, 1 take, 1 discard 8c, 0 take,
        0 discard 7h, 1 take, 1 knock 4c, 1 deal, 0 pass, 1 take, 1 discard Kd, 0 stock, 0 discard 6h,
        1 take, 1 discard Qh, 0 stock, 0 discard Jd, 1 stock, 1 discard 9d, 0 stock, 0 discard Js, 1 stock,
        1 discard 9s, 0 stock, 0 discard Ks, 1 stock, 1 discard 8c, 0 stock, 0 discard Jh, 1 stock,
        1 discard Jc, 0 stock, 0 discard Td, 1 stock, 1 discard 6s, 0 stock, 0 discard Th, 1 stock,
        1 discard 2s, 0 take, 0 discard 7d, 1 stock, 1 knock Ad
    """
    game = replayed(rules, 2, moves)
    assert [result.points for result in game.results] == [(0, 19), (0, 50)]
    assert (game.outcome.ending, game.outcome.totals) == ("target", (0, 69))
    assert (game.outcome.behind, game.outcome.bonuses) == ((69, 0), (0, 250))
