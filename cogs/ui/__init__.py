"""Screens, the button router, delivery to Discord and the one error handler."""
