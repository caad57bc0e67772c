"""Which table a command means."""

from collections.abc import Callable

import discord
from discord import Interaction

from bot.engine.errors import Refusal
from bot.render.text import dotted, listing, name
from bot.store.table import Place, Sitting
from bot.tables import turns
from bot.tables.service import TableClosed, Tables
from cogs.ui import replies
from cogs.ui.screen import Beside, Button, screen


def place_of(interaction: Interaction) -> Place:
    assert interaction.channel_id
    channel = interaction.channel
    parent_id = channel.parent_id if isinstance(channel, discord.Thread) else None
    return Place(interaction.guild_id or 0, interaction.channel_id, parent_id)


def candidates(tables: Tables, interaction: Interaction) -> list[Sitting]:
    """In a server, the caller's table in this channel. In a DM, all their games."""
    seated = tables.seated(interaction.user.id)
    if interaction.guild_id is None:
        return [sitting for sitting in seated if sitting.game] or seated[:1]
    return [sitting for sitting in seated if sitting.table.place.channel_id == interaction.channel_id]


async def own_game(
    tables: Tables, interaction: Interaction, tap_for: Callable[[Sitting], str]
) -> Sitting | None:
    """The caller's game. With several it asks which, with buttons that finish the job, and gives `None`."""
    found = candidates(tables, interaction)
    if not found:
        raise not_seated(tables, interaction)
    if len(found) == 1:
        turns.player(found[0], interaction.user.id)
        return found[0]
    choices = [
        Beside(
            _described(sitting, interaction.user.id), Button(f"Table {sitting.table.id}", tap_for(sitting))
        )
        for sitting in found
    ]
    await replies.private(interaction, screen("### Which table?", *choices))
    return None


async def tapped_table(tables: Tables, interaction: Interaction, table_id: int) -> Sitting:
    """The table that a button names, if it belongs to this server or, in a DM, to this person."""
    sitting = await tables.fetch(table_id)
    if interaction.guild_id is None:
        is_visible = interaction.user.id in sitting.table.user_ids
    else:
        is_visible = sitting.table.place.guild_id == interaction.guild_id
    if not is_visible:
        raise TableClosed
    return sitting


async def played_table(tables: Tables, interaction: Interaction, table_id: int) -> Sitting:
    """The same, for a button that only someone dealt into the game may use."""
    sitting = await tapped_table(tables, interaction, table_id)
    if sitting.game is None and not sitting.table.is_live:
        raise TableClosed
    if sitting.game is None or interaction.user.id not in sitting.table.user_ids:
        turns.player(sitting, interaction.user.id)
    return sitting


def not_seated(tables: Tables, interaction: Interaction) -> Refusal:
    elsewhere = [
        f"<#{sitting.table.place.channel_id}>"
        for sitting in tables.seated(interaction.user.id)
        if sitting.table.place.guild_id == interaction.guild_id
    ]
    if elsewhere:
        return Refusal(f"You have no seat in this channel. Your game is in {listing(elsewhere)}.")
    if interaction.guild_id is None:
        return Refusal("You are not at a table. Try `/gin solo` here, or `/gin play` in a server.")
    return Refusal("You are not at a table here. Open one with `/gin play`, or try `/gin solo`.")


def _described(sitting: Sitting, user_id: int) -> str:
    table = sitting.table
    others = [name(seat.name) for seat in table.seats if seat.user_id != user_id]
    own_turn = sitting.game and sitting.game.turn == table.seat_of(user_id)
    where = f"<#{table.place.channel_id}>" if table.place.guild_id else "Here"
    return dotted(f"{where}, with {listing(others)}", "your turn" if own_turn else None)
