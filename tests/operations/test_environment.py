import re
from pathlib import Path

import pytest

from feedback import environment
from scoring.errors import InputError

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("name", "value", "read", "cause"),
    [
        ("RECOUNT_DATABASE_URL", "mysql://a:hunter2@db/recount", environment.database, "must look like"),
        ("RECOUNT_DATABASE_URL", "postgresql://a:hunter2/x@db/recount", environment.database, "%2F"),
        ("RECOUNT_DATABASE_URL", "postgresql://a:hunter2@db", environment.database, "database's name"),
        ("RECOUNT_REDIS_URL", "localhost:6379", lambda _: environment.redis_url(), "must look like"),
        ("RECOUNT_PUBLIC_URL", "http://school.test", lambda _: environment.public_url(), "must look like"),
        ("RECOUNT_PUBLIC_URL", "https://school.test/recount", lambda _: environment.public_url(), "no path"),
        ("RECOUNT_S3_BUCKET", "recount", lambda _: environment.storage(), "also needs RECOUNT_S3_ENDPOINT"),
        ("RECOUNT_TIME_ZONE", "Madrid", lambda _: environment.time_zone(), "no time zone"),
    ],
)
def test_a_bad_setting_names_its_cause_and_no_password(monkeypatch, tmp_path, name, value, read, cause):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=cause) as refusal:
        read(tmp_path)
    assert "hunter2" not in str(refusal.value)


def test_a_separate_installation_inherits_the_models_and_nothing_of_the_schools(monkeypatch, tmp_path):
    for name in ("RECOUNT_DATABASE_URL", "RECOUNT_S3_BUCKET", "RECOUNT_SECRET_KEY", "RECOUNT_WHISPER_MODEL"):
        monkeypatch.setenv(name, "the school's")
    inherited = [name for name, value in environment.isolated(tmp_path).items() if value == "the school's"]
    assert inherited == ["RECOUNT_WHISPER_MODEL"]


def test_every_setting_is_documented():
    def names_in(*files):
        return {name for file in files for name in re.findall(r"\bRECOUNT_\w*[A-Z]\b", file.read_text())}

    sources = [*(ROOT / "feedback").rglob("*.py"), *(ROOT / "scoring").rglob("*.py")]
    assert names_in(*sources) == names_in(ROOT / "docs" / "settings.md")
