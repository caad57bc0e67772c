"""ginbot: gin rummy tables for Discord."""
