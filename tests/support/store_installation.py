"""Keeps this version's small school, for every later version to open. Run it once for each release:

python -m tests.support.store_installation VERSION
"""

import os
import sys
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import django

from feedback.environment import isolated

STORED = Path(__file__).parents[1] / "fixtures" / "installations"


def store(target, data_dir):
    environment = isolated(data_dir) | {"DJANGO_SETTINGS_MODULE": "feedback.settings"}
    os.environ.clear()
    os.environ.update(environment)
    django.setup()
    from django.core.management import call_command
    from django.db import connection

    from feedback.archives.backup import write_backup
    from tests.support.school import make_school

    call_command("migrate", run_syncdb=True, verbosity=0, skip_checks=True)  # So, without the practice bank.
    make_school()
    target.mkdir(parents=True)
    write_backup(target / "backup.zip")
    connection.cursor().execute("VACUUM")
    connection.close()
    with ZipFile(target / "data-directory.zip", "w", ZIP_DEFLATED) as archive:
        for file in [data_dir / "recount.sqlite3", *(data_dir / "files").glob("*/*")]:
            archive.write(file, file.relative_to(data_dir))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        store(STORED / sys.argv[1], Path(folder))
