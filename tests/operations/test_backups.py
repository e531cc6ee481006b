import json
import threading
from zipfile import ZipFile

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection

from feedback.actions.files import delete_with_files
from feedback.archives import backup, restore
from feedback.archives.backup import write_backup
from feedback.archives.restore import restore_backup
from feedback.models import Attempt, AuditEntry, User
from scoring.errors import InputError
from tests.support.cast import make_prompt
from tests.support.school import all_files, all_rows, contents_of, empty_the_store


@pytest.fixture(autouse=True)
def no_bank(monkeypatch):
    monkeypatch.setattr("feedback.management.commands.migrate.install_bank", lambda: None)


@pytest.fixture
def archive(school, tmp_path):
    write_backup(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def start_afresh():
    call_command("flush", interactive=False, verbosity=0)
    empty_the_store()


def altered(archive, change):
    with ZipFile(archive) as old, ZipFile(copy := archive.with_name("altered.zip"), "w") as new:
        for name in old.namelist():
            if (data := change(name, old.read(name))) is not None:
                new.writestr(name, data)
    return copy


def meanwhile(change):
    """On another connection, as the server's changes are."""
    thread = threading.Thread(target=lambda: (change(), connection.close()))
    thread.start()
    thread.join(20)
    assert not thread.is_alive(), "The backup made a writer wait."


def test_every_row_and_file_comes_back_exactly(archive):
    rows, files = all_rows(), all_files()
    assert [table for table in rows if not rows[table]] == [], "Give it a row in tests/support/school.py."
    assert archive.stat().st_mode & 0o077 == 0
    start_afresh()
    make_prompt()  # As a first start leaves it: with a bank and no accounts.
    restore_backup(archive)
    assert (all_rows(), all_files()) == (rows, files)
    assert AuditEntry.objects.create().pk > max(row["id"] for row in rows["auditentry"])


def test_a_new_database_can_take_over_the_old_file_store(archive):
    rows, files = all_rows(), all_files()
    call_command("flush", interactive=False, verbosity=0)
    restore_backup(archive)
    assert (all_rows(), all_files()) == (rows, files)


def test_a_backup_is_of_one_moment_whatever_changes_while_it_is_made(school, tmp_path, monkeypatch):
    def erase_practice_midway(rows):
        if rows.model._meta.model_name == "attempt" and not changed:
            changed.append(True)
            meanwhile(lambda: delete_with_files(Attempt.objects.filter(id=school.practice.id)))
        return as_lines(rows)

    changed, as_lines = [], backup.as_lines
    monkeypatch.setattr(backup, "as_lines", erase_practice_midway)
    assert write_backup(tmp_path / "backup.zip").missing_files == []
    rows, files = all_rows(), all_files()
    start_afresh()
    restore_backup(tmp_path / "backup.zip")
    assert (all_rows(), all_files()) == (rows, files)


def test_rows_added_during_a_backup_are_left_out_together(school, tmp_path, monkeypatch):
    def add_a_prompt_before_each_table(rows):
        if rows.model._meta.model_name != next(iter(seen), rows.model._meta.model_name):
            meanwhile(make_prompt)
        seen.append(rows.model._meta.model_name)
        return as_lines(rows)

    before, seen, as_lines = all_rows(), [], backup.as_lines
    monkeypatch.setattr(backup, "as_lines", add_a_prompt_before_each_table)
    write_backup(tmp_path / "backup.zip")
    assert contents_of(tmp_path / "backup.zip")[0] == before != all_rows()


def test_a_lost_file_is_reported_and_does_not_cost_the_rest(school, tmp_path):
    default_storage.delete(school.attempt.recording.name)
    with pytest.raises(InputError, match="usable, but the file store has lost 1"):
        call_command("backup", tmp_path / "backup.zip")
    with pytest.raises(InputError, match="already exists"):
        call_command("backup", tmp_path / "backup.zip")
    files = all_files()
    start_afresh()
    assert restore_backup(tmp_path / "backup.zip").missing_files == [school.attempt.recording.name]
    assert all_files() == files


def test_an_installation_with_accounts_is_never_written_over(archive):
    User.objects.update(name="Changed since")
    with pytest.raises(InputError, match="already has accounts"):
        restore_backup(archive)
    assert User.objects.first().name == "Changed since"


def test_a_bad_archive_is_refused_with_its_cause_and_leaves_nothing(archive):
    def in_attempts(old, new):
        return lambda name, data: data.replace(old, new) if name == "tables/attempt.jsonl" else data

    last_file = "files/" + max(all_files())
    start_afresh()
    make_prompt()
    before = all_rows()
    for change, cause in [
        (in_attempts(b'"recordings/', b'"../'), "outside its own folders"),
        (in_attempts(b'"recordings/', b'"/tmp/'), "outside its own folders"),
        (in_attempts(b'"state"', b'"other"'), "damaged"),
        (lambda name, data: b"" if name == "tables/finding.jsonl" else data, "damaged"),
        (lambda name, data: None if name == last_file else data, "damaged"),
        (lambda name, data: None if name == "backup.json" else data, "not a Recount backup"),
        (lambda name, data: data.replace(b"0001_initial", b"9999_future"), "newer version"),
    ]:
        with pytest.raises(InputError, match=cause):
            restore_backup(altered(archive, change))
        assert (all_rows(), all_files()) == (before, {})
    archive.write_bytes(archive.read_bytes()[:-100])
    with pytest.raises(InputError, match="cut short"):
        restore_backup(archive)


def test_text_that_only_sqlite_can_hold_moves_to_either_database():
    row = {"id": 1, "review_id": 1, "start_s": 0, "end_s": 1, "text": "a\0b \\u0000"}
    model = User._meta.apps.get_model("feedback.WordFix")
    assert restore.from_line(model, json.dumps(row).encode()).text == "ab \\u0000"
