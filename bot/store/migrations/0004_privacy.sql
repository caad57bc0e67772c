-- Wallets closed at their owner's request, so that opening another mints no chips.
CREATE TABLE forgotten (
    member BLOB PRIMARY KEY,  -- a keyed hash of the server and the user
    expires_at REAL NOT NULL,
    daily_day INTEGER  -- the day they were forgotten, if they had had its daily chips
) STRICT, WITHOUT ROWID;
CREATE INDEX forgotten_by_expiry ON forgotten (expires_at);

-- Servers that the bot is no longer in.
CREATE TABLE removals (
    guild_id INTEGER PRIMARY KEY,
    erase_at REAL NOT NULL,
    erasing INTEGER NOT NULL DEFAULT 0  -- once begun it is finished, even if the bot comes back
) STRICT;
