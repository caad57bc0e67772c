import msgspec
import pytest

from bot.engine import PRESETS, Rules
from bot.engine.errors import UnplayableRules
from bot.engine.play import new_game
from tests.engine.positions import SEVEN, THREE, choices, knocked, play, position, seed


@pytest.mark.parametrize(
    ("preset", "changes", "reason"),
    [
        ("classic", {"hands": 3}, "not both"),
        ("classic", {"target": None}, "Choose one"),
        ("classic", {"target": 0}, "target must be from 1 to 1000, not 0"),
        ("classic", {"target": 1001}, "target must be"),
        ("party", {"hands": 0}, "number of hands"),
        ("party", {"hands": 51}, "number of hands"),
        ("classic", {"knock_limit": -1}, "knock limit"),
        ("classic", {"knock_limit": 31}, "knock limit"),
        ("classic", {"gin_bonus": -1}, "gin bonus"),
        ("classic", {"undercut_bonus": 201}, "undercut bonus"),
        ("modern", {"big_gin_bonus": 24}, "Set `big_gin_bonus` to 25 or more"),
        ("modern", {"gin_bonus": 40}, "Set `big_gin_bonus` to 40 or more"),
        ("modern", {"game_bonus": -1}, "game bonus"),
        ("modern", {"hand_bonus": 201}, "hand bonus"),
        ("party", {"game_bonus": 100}, "would punish"),
        ("party", {"hand_bonus": 25}, "would punish"),
        ("party", {"max_seats": 5}, "number of seats"),
        ("party", {"max_seats": 1}, "number of seats"),
        ("party", {"upcard_offered": True}, "game for two"),
        ("party", {"cut_winner_chooses": True}, "game for two"),
        ("modern", {"max_seats": 3, "upcard_offered": False}, "game for two"),
    ],
)
def test_unplayable_rules_are_refused_with_the_reason(preset, changes, reason):
    with pytest.raises(UnplayableRules, match=reason):
        PRESETS[preset].changed(**changes)


@pytest.mark.parametrize("name", PRESETS)
def test_only_party_seats_three_or_four(name):
    for seats in (1, 5) if name == "party" else (1, 3, 4, 5):
        with pytest.raises(UnplayableRules, match=f"players, not {seats}"):
            new_game(PRESETS[name], seats, seed(0))


def test_a_table_sets_a_target_or_hands_but_not_both():
    party = PRESETS["party"]
    assert party.lasting(None, None) == party
    assert (party.lasting(80, None).target, party.lasting(80, None).hands) == (80, None)
    with pytest.raises(UnplayableRules, match="not both"):
        party.lasting(80, 2)


@pytest.mark.parametrize("name", PRESETS)
def test_rules_come_back_from_storage_unchanged(name):
    assert msgspec.json.decode(msgspec.json.encode(PRESETS[name]), type=Rules) == PRESETS[name]


@pytest.mark.parametrize("stored", ['{"name": "x", "knock_limit": 99}', '{"name": "x", "jokers": 2}'])
def test_stored_rules_are_checked_too(stored):
    with pytest.raises(msgspec.ValidationError):
        msgspec.json.decode(stored, type=Rules)


def test_house_rules_are_played_by_their_values_and_not_their_name():
    rules = PRESETS["classic"].changed(name="party", undercut_bonus=40)
    assert knocked(rules, SEVEN, THREE).totals == (0, 44)
    assert "knock Js" not in choices(play(position(rules.changed(knock_limit=6), SEVEN, THREE), "stock"))
