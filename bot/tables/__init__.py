"""Live tables: lobbies, turns, clocks and settlement. Nothing here knows Discord."""
