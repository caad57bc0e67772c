-- A server's bank issues every chip and so is the only account that may be negative.
CREATE TABLE accounts (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('bank', 'wallet', 'escrow')),
    owner INTEGER,  -- a wallet's user, an escrow's table, 0 for the bank; NULL once forgotten
    balance INTEGER NOT NULL DEFAULT 0 CHECK (balance >= 0 OR kind = 'bank'),
    UNIQUE (guild_id, kind, owner)
) STRICT;
CREATE INDEX wallets_by_owner ON accounts (owner) WHERE kind = 'wallet';

CREATE TABLE transfers (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,  -- chosen by the caller, so that a retry cannot pay twice
    source INTEGER NOT NULL REFERENCES accounts,
    target INTEGER NOT NULL REFERENCES accounts,
    amount INTEGER NOT NULL CHECK (amount > 0),
    reason TEXT NOT NULL,
    table_id INTEGER,
    at REAL NOT NULL
) STRICT;
CREATE INDEX transfers_by_source ON transfers (source);
CREATE INDEX transfers_by_target ON transfers (target);

CREATE TRIGGER transfers_move_chips AFTER INSERT ON transfers BEGIN
    UPDATE accounts SET balance = balance - NEW.amount WHERE id = NEW.source;
    UPDATE accounts SET balance = balance + NEW.amount WHERE id = NEW.target;
END;

-- An admin's reason may name the member. Kept apart, it can be forgotten without touching the ledger.
CREATE TABLE notes (
    transfer_id INTEGER PRIMARY KEY REFERENCES transfers ON DELETE CASCADE,
    wallet INTEGER NOT NULL,
    note TEXT NOT NULL
) STRICT;
CREATE INDEX notes_by_wallet ON notes (wallet);
