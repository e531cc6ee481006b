import pytest
from django.urls import reverse

from feedback.exposure import Exposure
from feedback.local_authority import LocalAuthority
from feedback.models import Attempt, Classroom
from tests.support.browsers import assert_accessible
from tests.support.school import make_school

pytestmark = pytest.mark.browser


def test_an_administrator_exports_a_class_and_every_page_is_accessible(page_of, settings):
    school = make_school()
    Classroom.objects.update(archived=True)
    Attempt.objects.filter(id=school.classmates_attempt.id).update(state=Attempt.State.FAILED)
    page = page_of(school.administrator)
    page.goto(reverse("accounts"))
    for link in ("Server", "Audit log", "Privacy", "Year 9"):
        page.get_by_role("link", name=link).click()
        page.get_by_role("heading", name=link, exact=True).wait_for()
        assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download everything").click()
    assert download.value.suggested_filename == "recount-year-9.zip"
    assert download.value.path().read_bytes().startswith(b"PK")

    LocalAuthority(settings.AUTHORITY_DIR).issue(["192.168.1.20"])
    settings.EXPOSURE = Exposure(cert="server.pem", names=("192.168.1.20",), has_local_authority=True)
    page.goto(reverse("trust"))
    assert_accessible(page)
