"""Each person's own settings."""

from typing import Literal

from discord import Interaction

from bot.store import people
from bot.store.people import Preferences
from cogs.base import Cog, command
from cogs.ui import replies
from cogs.ui.router import button, tap_id
from cogs.ui.screen import Beside, Button, Screen, screen

Setting = Literal["hands_by_dm", "by_rank", "four_colour", "text_only", "reminders"]

_WORDS: dict[Setting, tuple[str, tuple[str, str], tuple[str, str]]] = {
    # The title, then how it reads when off and when on, then the button that turns it off and on.
    "hands_by_dm": ("Your hand", ("in the channel", "by DM"), ("In channel", "By DM")),
    "by_rank": ("Card order", ("by suit", "by rank"), ("By suit", "By rank")),
    "four_colour": ("Deck", ("two colours", "four colours"), ("Two colours", "Four colours")),
    "text_only": ("Cards", ("pictures and text", "text only"), ("Pictures", "Text only")),
    "reminders": ("Turn reminders", ("off", "on"), ("Turn off", "Turn on")),
}


class Settings(Cog):
    @command("settings", "Choose where your hand goes and how it looks")
    async def settings(self, interaction: Interaction) -> None:
        chosen = await people.preferences(self.database.reader, interaction.user.id)
        await replies.private(interaction, settings_screen(chosen))

    @button("set")
    async def change(self, interaction: Interaction, setting: Setting, value: Literal[0, 1]) -> None:
        # Asking for DMs again is the way to say that they are open now.
        reopened = {"dm_closed_at": None} if setting == "hands_by_dm" else {}
        chosen = await people.change(self.database, interaction.user.id, **{setting: bool(value)}, **reopened)
        self.delivery.preferences_changed(interaction.user.id, chosen)
        await replies.update(interaction, settings_screen(chosen))


def settings_screen(chosen: Preferences) -> Screen:
    def row(setting: Setting) -> Beside:
        (title, states, labels), is_on = _WORDS[setting], getattr(chosen, setting)
        return Beside(
            f"{title}\n**{states[is_on]}**", Button(labels[not is_on], tap_id("set", setting, int(not is_on)))
        )

    return screen("### Your settings", *map(row, _WORDS), "-# They apply at once, in every server.")
