"""The Discord side of ginbot: slash commands here, screens and their delivery in `ui`."""
