"""Opening, migrating and backing up the database file."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.store import schema
from bot.store.schema import UnusableDatabase

LATEST = len(schema.migrations())


@pytest.fixture
def path(tmp_path):
    schema.prepare(path := tmp_path / "gin.db")
    run(path, "INSERT INTO facts VALUES ('kept', 1)")
    return path


def connect(path):
    return closing(sqlite3.connect(path, isolation_level=None))


def run(path, sql):
    with connect(path) as connection:
        return connection.execute(sql).fetchall()


def add_migration(monkeypatch, script):
    scripts = [*schema.migrations(), script]
    monkeypatch.setattr(schema, "migrations", lambda: scripts)


def test_a_new_database_is_private_and_needs_no_backup(path):
    schema.prepare(path)
    assert schema.version_of(path) == LATEST
    assert path.stat().st_mode & 0o077 == 0
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("sql", "cause"),
    [(f"PRAGMA user_version = {LATEST + 1}", "newer"), ("PRAGMA application_id = 7", "another program")],
)
def test_a_newer_or_foreign_database_is_refused_untouched(path, sql, cause):
    run(path, "PRAGMA journal_mode = WAL")
    run(path, sql)
    before = path.read_bytes()
    with pytest.raises(UnusableDatabase, match=cause):
        schema.prepare(path)
    assert path.read_bytes() == before and not list(path.parent.glob("*.backup"))


def test_a_file_that_is_no_database_is_refused_untouched(path):
    path.write_text(words := "Dear diary, " * 100)
    with pytest.raises(UnusableDatabase, match="cannot be read"):
        schema.prepare(path)
    assert path.read_text() == words


def test_a_migration_keeps_a_copy_of_what_was(path, monkeypatch):
    add_migration(monkeypatch, "DELETE FROM facts; -- with no line break after it")
    schema.prepare(path)
    backup = path.with_name(f"gin.db.v{LATEST}.backup")
    assert (schema.version_of(path), run(path, "SELECT * FROM facts")) == (LATEST + 1, [])
    assert (schema.version_of(backup), run(backup, "SELECT * FROM facts")) == (LATEST, [("kept", 1)])


def test_a_migration_that_fails_changes_nothing(path, monkeypatch):
    add_migration(monkeypatch, "DELETE FROM facts; DELETE FROM nowhere;")
    with pytest.raises(UnusableDatabase, match="nowhere"):
        schema.prepare(path)
    assert (schema.version_of(path), run(path, "SELECT * FROM facts")) == (LATEST, [("kept", 1)])


def test_without_a_backup_there_is_no_migration(path, monkeypatch):
    add_migration(monkeypatch, "DELETE FROM facts;")
    path.with_name(f"gin.db.v{LATEST}.backup").mkdir()
    with pytest.raises(UnusableDatabase, match="backup"):
        schema.prepare(path)
    assert schema.version_of(path) == LATEST and not list(path.parent.glob("*.partial"))


def test_a_migration_killed_half_way_is_rolled_back(path):
    killed = path.with_name("killed.db")
    with connect(path) as connection:
        connection.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE facts SET value = zeroblob(1000000);")
        for suffix in ("", "-journal"):
            shutil.copy(f"{path}{suffix}", f"{killed}{suffix}")
    schema.prepare(killed)
    assert run(killed, "SELECT * FROM facts") == [("kept", 1)]


def test_a_backup_holds_what_is_committed_and_nothing_else(path):
    copy = path.with_name("copy.db")
    with connect(path) as connection:
        connection.executescript(
            "PRAGMA journal_mode = WAL; UPDATE facts SET value = 2; BEGIN; UPDATE facts SET value = 3;"
        )
        schema.back_up(path, copy)
    assert run(copy, "SELECT value FROM facts") == [(2,)]
    assert copy.stat().st_mode & 0o077 == 0


def test_a_backup_restored_beside_a_killed_bots_log_is_refused_untouched(path):
    restored, log = path.with_name("restored.db"), path.with_name("restored.db-wal")
    schema.back_up(path, restored)
    before = restored.read_bytes()
    with connect(path) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; UPDATE facts SET value = 2;")
        shutil.copy(f"{path}-wal", log)
    with pytest.raises(UnusableDatabase, match=log.name):
        schema.prepare(restored)
    assert restored.read_bytes() == before
    log.unlink()
    schema.prepare(restored)
    assert run(restored, "SELECT value FROM facts") == [(1,)]
