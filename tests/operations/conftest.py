import pytest

from tests.support.school import empty_the_store, make_school


@pytest.fixture
def own_store(settings, tmp_path):
    """Holds only this test's files."""
    settings.MEDIA_ROOT = tmp_path / "files"
    empty_the_store()


@pytest.fixture
def school(transactional_db, own_store):
    return make_school()
