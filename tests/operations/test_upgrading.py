"""What any version stored, every later one must open whole. Never edit a stored installation to make these pass."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from django.urls import reverse

from feedback import migrations
from feedback.archives.restore import restore_backup
from feedback.models import Attempt, User
from tests.support.cast import signed_in
from tests.support.school import all_files, all_rows, contents_of
from tests.support.servers import MANAGE, product_environment
from tests.support.store_installation import STORED

VERSIONS = sorted(folder.name for folder in STORED.iterdir())
NEXT_MIGRATION = """
from django.db import migrations

class Migration(migrations.Migration):
    dependencies = [("feedback", "{last}")]
    operations = [migrations.RunSQL("UPDATE feedback_classroom SET name = name || ' (upgraded)'", "")]
"""


def recount(data_dir, *arguments, **settings):
    env = product_environment(data_dir, **settings)
    return subprocess.run([*MANAGE, *map(str, arguments)], env=env, capture_output=True, text=True)


def class_name(database):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute("SELECT name FROM feedback_classroom").fetchone()[0]


def assert_whole(version, rows, files):
    """A migration that moves or changes data on purpose says here what becomes of it."""
    stored_rows, stored_files = contents_of(STORED / version / "backup.zip")
    assert files == stored_files
    for table, stored in stored_rows.items():
        assert stored, table
        for row in stored:
            assert any(row.items() <= now.items() for now in rows[table]), (table, row)


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_data_directory_opens(version, tmp_path):
    shutil.unpack_archive(STORED / version / "data-directory.zip", tmp_path / "data")
    for command in (["migrate"], ["backup", tmp_path / "now.zip"]):
        assert (done := recount(tmp_path / "data", *command)).returncode == 0, done.stderr
    assert_whole(version, *contents_of(tmp_path / "now.zip"))


@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_backup_from_sqlite_loads_into_either_size_and_its_pages_open(version, transactional_db, own_store):
    restore_backup(STORED / version / "backup.zip")
    assert_whole(version, all_rows(), all_files())
    attempt = Attempt.objects.get(review__rating=3)
    pupil, teacher = signed_in(attempt.learner), signed_in(User.objects.get(username="teacher"))
    assert "Well told, Zoë" in pupil.get(reverse("attempt", args=[attempt.id])).text
    assert pupil.get(f"/attempts/{attempt.id}/audio/").content == all_files()[attempt.playable.name]
    assert "Zoë 王" in teacher.get(reverse("results", args=[attempt.assignment_id])).text


def test_a_later_version_backs_up_before_it_migrates_and_loads_this_ones_backups(tmp_path):
    folder = shutil.copytree(Path(migrations.__file__).parent, tmp_path / "next_migrations")
    (folder / "9000_next.py").write_text(NEXT_MIGRATION.format(last=max(folder.glob("0*.py")).stem))
    settings = "from feedback.settings import *\nMIGRATION_MODULES = {'feedback': 'next_migrations'}"
    (tmp_path / "next_settings.py").write_text(settings)
    later = {"DJANGO_SETTINGS_MODULE": "next_settings", "PYTHONPATH": str(tmp_path)}
    shutil.unpack_archive(STORED / VERSIONS[-1] / "data-directory.zip", data := tmp_path / "data")

    said = recount(data, "migrate", **later).stderr
    [copy] = (data / "backups").iterdir()
    assert str(copy) in said
    assert (class_name(copy), class_name(data / "recount.sqlite3")) == ("Year 9", "Year 9 (upgraded)")
    assert "made by a newer version" in recount(data, "migrate").stderr

    assert recount(started := tmp_path / "started", "migrate", **later).returncode == 0
    assert (done := recount(started, "restore", STORED / VERSIONS[-1] / "backup.zip", **later)).returncode == 0, done
    assert class_name(started / "recount.sqlite3") == "Year 9 (upgraded)"
    assert not (started / "backups").exists()
