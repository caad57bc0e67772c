import json
import random
from pathlib import Path

import pytest

from bot.engine import PRESETS, parse_hand, showdown, split_pot
from bot.engine.errors import IllegalMove, UnplayableRules
from tests.engine.positions import EQUAL, GIN, NINETEEN, SEVEN, THIRTY_AGAINST_GIN, THREE

CASES = Path(__file__).parents[1] / "data" / "showdowns.jsonl"


def shown(rules, *hands):
    return showdown(PRESETS[rules], [parse_hand(hand) for hand in hands])


def test_every_recorded_showdown_scores_the_same():
    cases = [json.loads(line) for line in CASES.read_text().splitlines()]
    assert len(cases) == 300
    for case in cases:
        result = shown(case["rules"], *case["hands"])
        assert result.kind == case["kind"], case
        assert (list(result.deadwood), list(result.points)) == (case["deadwood"], case["points"]), case


WORKED = {
    "a knock with one lay-off": ("classic", [SEVEN, NINETEEN], "knock", (7, 19), (12, 0)),
    "an undercut by a chain": ("classic", [SEVEN, THREE], "undercut", (7, 3), (0, 14)),
    "equal deadwood": ("classic", [SEVEN, EQUAL], "knock", (7, 7), (0, 0)),
    "nothing is laid off on gin": ("classic", [GIN, THIRTY_AGAINST_GIN], "gin", (0, 30), (50, 0)),
    "own melds and lay-offs together": (
        "classic", ["2s 3s 4s 9c 9d 9h Jh Qh Kh 5d", "5s 6s 7s 7c 7d 7h Kc Qd 2c Ah"],
        "knock", (5, 23), (18, 0),
    ),
    "both ends of a run": (
        "party", ["7h 8h 9h Th 3c 3d 3h 3s 5d 4c", "6h Jh Kc Kd Ks 9s Ts Js Qd 2c"], "knock", (9, 12), (0, 3),
    ),
    "an undercut with three seats": (
        "party", ["4c 5c 6c 9d 9h 9s 8h", "Jc Jd Jh 2d 3d 4d 5s", "Kc Kd Kh Qs 7h 2s Ah"],
        "undercut", (8, 5, 20), (33, 0, 20),
    ),
    "gin is closed and a defender's melds are open": (
        "party", ["4c 5c 6c 7c 9d 9h 9s", "Jc Jd Jh 2d 3d 4d 8c", "Kc Kd Kh Js 5d 2s Ah"],
        "gin", (0, 8, 3), (0, 33, 28),
    ),
    "nobody lays off on a later defender": (
        "party", ["4c 5c 6c 7c 9d 9h 9s", "Kc Kd Kh Js 5d 2s Ah", "Jc Jd Jh 2d 3d 4d 8c"],
        "gin", (0, 18, 8), (0, 43, 33),
    ),
    "a lay-off opens the way for the next defender": (
        "party", ["4c 5c 6c 9d 9h 9s Ah", "Jc Jd Jh 7c 2d 3h 4s", "Kc Kd Kh 8c 2s 3d 5h"],
        "knock", (1, 9, 10), (0, 8, 9),
    ),
    "equal lowest defenders both take nothing": (
        "party", ["4c 5c 6c 9d 9h 9s 8h", "Jc Jd Jh 2d 3d 4d 5s", "Kc Kd Kh Qc Qd Qh 5h"],
        "undercut", (8, 5, 5), (33, 0, 0),
    ),
    "a defender under the knocker but not lowest takes their own": (
        "party", ["4c 5c 6c 9d 9h 9s 8h", "Jc Jd Jh 2d 3d 4d 5s", "Kc Kd Kh Qc Qd Qh 6h"],
        "undercut", (8, 5, 6), (33, 0, 6),
    ),
    "the knocker never lays off": (
        "classic", ["7d 8d 9d Td 3c 3h 3s Ac 2h 4c", NINETEEN], "knock", (7, 19), (12, 0),
    ),
    "nothing is laid off on deadwood": (
        "classic", ["7d 8d 9d Td 3c 3h 3s Ac Ah 4s", NINETEEN], "knock", (6, 19), (13, 0),
    ),
    "gin cannot be undercut": ("modern", [GIN, "Kc Kh Ks 5c 6c 7c 8c Qc Qh Qs"], "gin", (0, 0), (25, 0)),
}  # fmt: skip


@pytest.mark.parametrize("name", WORKED)
def test_worked_showdown(name):
    rules, hands, *expected = WORKED[name]
    result = shown(rules, *hands)
    assert [result.kind, result.deadwood, result.points] == expected


@pytest.mark.parametrize(
    ("rules", "knock", "gin", "undercut", "equal"),
    [
        ("classic", (12, 0), (50, 0), (0, 14), (0, 0)),
        ("party", (0, 12), (0, 55), (32, 0), (0, 0)),
        ("modern", (12, 0), (55, 0), (0, 29), (0, 25)),
        ("oklahoma", (12, 0), (55, 0), (0, 29), (0, 25)),
    ],
)
def test_each_preset_has_its_own_bonuses_and_ties(rules, knock, gin, undercut, equal):
    assert shown(rules, SEVEN, NINETEEN).points == knock
    assert shown(rules, GIN, THIRTY_AGAINST_GIN).points == gin
    assert shown(rules, SEVEN, THREE).points == undercut
    assert shown(rules, SEVEN, EQUAL).points == equal


def test_straight_gin_pays_25():
    assert shown("straight", GIN, THIRTY_AGAINST_GIN).points == (55, 0)


def test_equal_deadwood_is_nobodys_hand_unless_ties_undercut():
    assert shown("classic", SEVEN, EQUAL).won == (False, False)
    assert shown("modern", SEVEN, EQUAL).won == (False, True)


def test_the_knockers_melds_do_not_depend_on_the_other_hand():
    knocker = "Jc Qc Kc Kd Kh 2s 3s 4s 5s 6s"
    feeds_the_run, feeds_the_set = "Tc 9c Ad 2d 4d 5h 7h 8h 9d Js", "Ks 9c Ad 2d 4d 5h 7h 8h 9d Js"
    first, second = (shown("classic", knocker, hand).arrangements for hand in (feeds_the_run, feeds_the_set))
    assert first[0] == second[0]
    assert first[1].lay_offs and not second[1].lay_offs


def test_a_showdown_refuses_a_card_held_twice_and_too_many_hands():
    with pytest.raises(IllegalMove, match="same card"):
        shown("classic", SEVEN, GIN)
    with pytest.raises(UnplayableRules, match="2 players, not 3"):
        shown("classic", "Ac", "2c", "3c")


@pytest.mark.parametrize(
    ("pot", "behind", "paid"),
    [
        (200, [0, 50], (150, 50)),
        (200, [0, 51], (200, 0)),
        (400, [0, 10, 20, 30], (301, 33, 33, 33)),
        (400, [0, 10, 60, None], (300, 100, 0, 0)),
        (300, [0, 0, 20], (113, 112, 75)),
        (300, [20, 0, 0], (75, 113, 112)),
        (200, [None, 0], (0, 200)),
        (20, [0, None, 0, 0], (7, 0, 7, 6)),
        (3, [1, 0, 1], (0, 3, 0)),
        (0, [0, 5], (0, 0)),
    ],
)
def test_the_pot_is_split(pot, behind, paid):
    assert split_pot(pot, behind) == paid


def test_payouts_sum_to_the_pot_and_pass_over_the_far_behind():
    rng = random.Random(1)
    for _ in range(2000):
        behind = [0, *rng.choices([0, 1, 50, 51, None], k=rng.randint(1, 3))]
        rng.shuffle(behind)
        pot = rng.randrange(1000)
        paid = split_pot(pot, behind)
        assert sum(paid) == pot and min(paid) >= 0
        assert not any(chips for chips, gap in zip(paid, behind, strict=True) if gap in (51, None))


@pytest.mark.parametrize(("pot", "behind"), [(-1, [0, 5]), (10, [5, None]), (10, [0, -5]), (10, [])])
def test_an_impossible_pot_is_an_error(pot, behind):
    with pytest.raises(ValueError, match="A pot needs"):
        split_pot(pot, behind)
