import random
from collections import Counter

import pytest
from msgspec.structs import replace

from bot.engine import PRESETS, split_pot
from bot.engine.actions import (
    BIG_GIN,
    DEAL,
    DISCARDS,
    KNOCKS,
    PASS,
    RESIGN,
    STOCK,
    TAKE,
    Verb,
    parse_move,
)
from bot.engine.cards import DECK, cards_in, hand_of
from bot.engine.errors import IllegalMove
from bot.engine.legality import knock_limit, legal_actions
from bot.engine.play import apply, new_game, replay
from bot.engine.state import Phase
from bot.engine.views import public_view, seat_view
from tests.engine import brute_force
from tests.engine.positions import TABLES, eager_action, seed

GAMES_A_TABLE = 300
MOST_MOVES = 5000


def states(name, seats, number):
    """Every state of one short game, in which anyone may resign."""
    rng = random.Random(f"{name} {seats} {number}")
    rules = PRESETS[name].lasting(*rng.choice([(None, 1)] * 6 + [(None, 2), (20, None)]))
    game = new_game(rules, seats, seed(rng.random()))
    for _ in range(MOST_MOVES):
        yield game
        if game.phase is Phase.OVER:
            return
        if rng.random() < 0.002 * seats:
            game = apply(game, rng.choice(game.left_of(0)), RESIGN)
        else:
            game = apply(game, game.turn, eager_action(game, rng))
    pytest.fail(f"Game {number} did not end.")


def check_cards(game):
    piles = (*game.stock, *game.discards, *(() if game.face_down is None else (game.face_down,)))
    # Fifty-two bits can only add up to a full deck if no two are the same.
    assert len(piles) + sum(hand.bit_count() for hand in game.hands) == 52
    assert hand_of(piles) + sum(game.hands) == DECK
    if game.phase in (Phase.DRAW, Phase.DISCARD):
        size = 10 if game.seats == 2 else 7
        for seat in game.left_of(0):
            assert game.hands[seat].bit_count() == size + (game.phase is Phase.DISCARD and seat == game.turn)
        assert len(game.stock) >= 2 and game.turn not in game.forfeited


@pytest.mark.parametrize(("name", "seats"), TABLES)
def test_every_game_ends_with_all_52_cards_accounted_for(name, seats):
    seen = Counter()
    for number in range(GAMES_A_TABLE):
        for game in states(name, seats, number):
            if game.deal:
                check_cards(game)
        assert game.totals == tuple(sum(it.points[seat] for it in game.results) for seat in range(seats))
        assert min(game.totals) >= 0
        assert sum(split_pot(25 * seats, game.outcome.behind)) == 25 * seats
        if number % 10 == 0:
            assert replay(game.rules, seats, game.seed, [parse_move(str(it)) for it in game.moves]) == game
        seen.update([game.outcome.ending, *(it.void or it.showdown.kind for it in game.results)])
    assert {"hands", "target", "forfeit"} <= set(seen)
    assert ({"gin", "wall"} if name == "straight" else {"knock", "undercut"}) <= set(seen)


@pytest.mark.parametrize(("name", "seats"), TABLES)
def test_exactly_the_listed_actions_are_accepted(name, seats):
    for game in states(name, seats, 0):
        for seat in range(seats):
            accepted = set()
            for action in (DEAL, PASS, STOCK, TAKE, BIG_GIN, *DISCARDS, *KNOCKS):
                try:
                    apply(game, seat, action)
                except IllegalMove:
                    continue
                accepted.add(action)
            assert accepted == set(legal_actions(game, seat))


@pytest.mark.parametrize(("name", "seats"), TABLES)
def test_the_knocks_on_offer_are_those_that_brute_force_allows(name, seats):
    for game in (game for number in range(4) for game in states(name, seats, number)):
        if game.phase is Phase.DISCARD:
            cards = brute_force.cards_of(game.hands[game.turn])
            allowed = {it for it in cards if brute_force.least_deadwood(cards - {it}) <= knock_limit(game)}
            offered = {it.card for it in legal_actions(game, game.turn) if it.verb is Verb.KNOCK}
            assert offered == allowed - {game.locked}


def with_other_secrets(game, viewer, rng):
    """The same game as `viewer` sees it, with another seed and every card they cannot see moved."""
    hidden = [card for seat, hand in enumerate(game.hands) if seat != viewer for card in cards_in(hand)]
    hidden += [*game.stock, *(() if game.face_down is None else (game.face_down,))]
    swap = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
    return replace(
        game,
        seed=rng.randbytes(32),
        hands=tuple(hand_of(swap.get(card, card) for card in cards_in(hand)) for hand in game.hands),
        stock=tuple(swap[card] for card in game.stock),
        face_down=swap.get(game.face_down),
        drawn=swap.get(game.drawn, game.drawn),
    )


@pytest.mark.parametrize(("name", "seats"), TABLES)
def test_views_do_not_change_when_hidden_cards_do(name, seats):
    rng = random.Random(1)
    for game in (game for number in range(5) for game in states(name, seats, number)):
        assert public_view(with_other_secrets(game, None, rng)) == public_view(game)
        for seat in range(seats):
            assert seat_view(with_other_secrets(game, seat, rng), seat) == seat_view(game, seat)
        if STOCK in legal_actions(game, game.turn):
            # The record of a draw must not give the card away either.
            watcher = game.left_of(game.turn)[0]
            one, other = (apply(it, it.turn, STOCK) for it in (game, with_other_secrets(game, watcher, rng)))
            assert seat_view(one, watcher) == seat_view(other, watcher)
