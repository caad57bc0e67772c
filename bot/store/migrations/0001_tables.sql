CREATE TABLE facts (
    name TEXT PRIMARY KEY,
    value ANY NOT NULL
) STRICT;

-- AUTOINCREMENT, so that an old button can never point at a new table.
CREATE TABLE tables (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL,  -- 0 for a game in the bot's DM
    status TEXT NOT NULL CHECK (status IN ('lobby', 'playing', 'finished', 'closed')),
    revision INTEGER NOT NULL,
    updated_at REAL NOT NULL,
    seed BLOB NOT NULL,
    state TEXT NOT NULL,  -- the Table record as JSON, without the names and ids in `seats`
    moves TEXT NOT NULL DEFAULT ''  -- one a line, so that a move is one statement
) STRICT;
CREATE INDEX tables_by_guild ON tables (guild_id);
CREATE INDEX tables_live ON tables (status) WHERE status IN ('lobby', 'playing');

-- Who sat where. Deleting a row forgets the person and leaves the game whole.
CREATE TABLE seats (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (table_id, seat)
) STRICT, WITHOUT ROWID;
CREATE INDEX seats_by_user ON seats (user_id, table_id);

-- The messages that the bot still has to keep current or tidy away.
CREATE TABLE messages (
    message_id INTEGER PRIMARY KEY,
    channel_id INTEGER NOT NULL,
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    purpose TEXT NOT NULL,
    user_id INTEGER NOT NULL,  -- 0 for the public table
    deal INTEGER NOT NULL
) STRICT;
CREATE INDEX messages_by_table ON messages (table_id);

CREATE TABLE people (
    user_id INTEGER PRIMARY KEY,
    preferences TEXT NOT NULL
) STRICT;

CREATE TABLE houses (
    guild_id INTEGER PRIMARY KEY,
    house TEXT NOT NULL
) STRICT;
