"""With TEST_SIZE=large, only the tests that the size could make a difference to are run."""

from django.db import connection


def pytest_report_header():
    return f"database: {connection.vendor}"


def pytest_collection_modifyitems(config, items):
    def depends_on_size(item):
        is_costly = item.get_closest_marker("models") or "chromium" in item.fixturenames
        uses_database = item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames)
        return uses_database and not is_costly

    if connection.vendor != "sqlite":
        config.hook.pytest_deselected(items=[item for item in items if not depends_on_size(item)])
        items[:] = filter(depends_on_size, items)
