-- What each finished game came to, for the audit to hold its replay against.
CREATE TABLE scores (
    table_id INTEGER PRIMARY KEY REFERENCES tables ON DELETE CASCADE,
    scores TEXT NOT NULL
) STRICT;

-- Each person's finished games. A row goes when its seat is forgotten.
CREATE TABLE results (
    table_id INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    ended_at REAL NOT NULL,
    rating INTEGER,  -- after the game, if it was rated for this person
    PRIMARY KEY (table_id, seat),
    FOREIGN KEY (table_id, seat) REFERENCES seats ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX results_by_member ON results (user_id, guild_id, ended_at);
CREATE INDEX ratings_by_member ON results (user_id, guild_id, ended_at, table_id, rating)
    WHERE rating IS NOT NULL;

-- The running totals below are why no screen has to read a member's games.
CREATE TABLE careers (
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    career TEXT NOT NULL,  -- the Career record as JSON
    PRIMARY KEY (guild_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX careers_by_user ON careers (user_id);

CREATE TABLE rivalries (
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    rival ANY NOT NULL,  -- a computer's level, or a user with a higher id
    won INTEGER NOT NULL,
    lost INTEGER NOT NULL,
    tied INTEGER NOT NULL,
    PRIMARY KEY (guild_id, user_id, rival)
) STRICT, WITHOUT ROWID;
CREATE INDEX rivalries_by_user ON rivalries (user_id);
CREATE INDEX rivalries_by_rival ON rivalries (rival);

-- A member's first rated game of a new week or month starts their row afresh, so nothing piles up.
CREATE TABLE standings (
    user_id INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    board TEXT NOT NULL,
    period TEXT NOT NULL,
    first_day INTEGER NOT NULL,  -- of the period, in days since the epoch
    gained INTEGER NOT NULL,
    PRIMARY KEY (user_id, guild_id, board, period)
) STRICT, WITHOUT ROWID;
CREATE INDEX standings_in_order ON standings (guild_id, board, period, first_day, gained DESC, user_id);

-- How many games the same players have started in a day.
CREATE TABLE meetings (
    day INTEGER NOT NULL,
    players BLOB NOT NULL,  -- a keyed hash of the server and the players
    games INTEGER NOT NULL,
    PRIMARY KEY (day, players)
) STRICT, WITHOUT ROWID;
