"""Which rules a server plays, and where and for how much it lets tables open."""

import re

from msgspec.structs import replace

from bot.engine.errors import Refusal
from bot.engine.rules import PRESETS, Rules
from bot.store.houses import House
from bot.store.table import Place, Terms

MAX_STAKE = 1_000_000
MAX_PRESETS = 15
MAX_CHANNELS = 50
MAX_NAME_LENGTH = 24


def presets(house: House) -> dict[str, Rules]:
    return {**PRESETS, **{rules.name: rules for rules in house.presets}}


def tidy_name(typed: str) -> str:
    return " ".join(typed.lower().split())


def rules_for(house: House, name: str | None, seats: int = 2) -> Rules:
    """The named rules, or else the default for that many seats."""
    known = presets(house)
    if name is None:
        default = known[house.default_rules or "classic"]
        return default if seats <= default.max_seats else PRESETS["party"]
    if tidy_name(name) not in known:
        choices = ", ".join(f"`{each}`" for each in known)
        raise Refusal(f"There are no rules by that name here. Choose from {choices}.")
    return known[tidy_name(name)]


def check_terms(house: House, place: Place, terms: Terms) -> None:
    terms.rules.check_seats(terms.size)
    if house.channel_ids and not {place.channel_id, place.parent_id} & set(house.channel_ids):
        allowed = " ".join(f"<#{channel_id}>" for channel_id in house.channel_ids)
        raise Refusal(f"Tables in this server open only in {allowed}.")
    most = MAX_STAKE if house.max_stake is None else house.max_stake
    if not 0 <= terms.stake <= most:
        raise Refusal(f"A stake here is from 0 to {most:,} chips. Choose one in that range.")


def with_preset(house: House, rules: Rules) -> House:
    if len(rules.name) > MAX_NAME_LENGTH or not re.fullmatch(r"[^\W_]([^\W_]|[ '-])*", rules.name):
        raise Refusal(f"A name is 1 to {MAX_NAME_LENGTH} letters, digits, spaces, hyphens or apostrophes.")
    if rules.name in PRESETS:
        raise Refusal(f"`{rules.name}` is built in and cannot change. Choose another name.")
    others = tuple(each for each in house.presets if each.name != rules.name)
    if len(others) >= MAX_PRESETS:
        raise Refusal(f"A server keeps at most {MAX_PRESETS} house rules. Delete some first.")
    return replace(house, presets=(*others, rules))


def without_preset(house: House, name: str) -> House:
    rules = rules_for(house, name)
    if rules.name in PRESETS:
        raise Refusal(f"`{rules.name}` is built in and cannot be deleted.")
    return replace(
        house,
        presets=tuple(each for each in house.presets if each is not rules),
        default_rules=None if house.default_rules == rules.name else house.default_rules,
    )


def with_channel(house: House, channel_id: int, allowed: bool) -> House:
    others = tuple(each for each in house.channel_ids if each != channel_id)
    if allowed and len(others) >= MAX_CHANNELS:
        raise Refusal(f"The list holds at most {MAX_CHANNELS} channels. Remove one first.")
    return replace(house, channel_ids=(*others, channel_id) if allowed else others)


def with_max_stake(house: House, chips: int | None) -> House:
    if chips is not None and not 0 <= chips <= MAX_STAKE:
        raise Refusal(f"The cap is from 0 to {MAX_STAKE:,} chips.")
    return replace(house, max_stake=chips)
