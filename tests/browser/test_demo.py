import pytest
from playwright.sync_api import expect

from tests.support.browsers import assert_accessible
from tests.support.servers import MANAGE, installation


@pytest.mark.models
@pytest.mark.browser
def test_the_demo_marks_its_class_and_leaves_nothing_behind(tmp_path, new_page):
    school, temporary = tmp_path / "school", tmp_path / "temporary"
    temporary.mkdir()
    settings = {"TMPDIR": str(temporary), "RECOUNT_PUBLIC_URL": "https://localhost"}
    with installation(school, (*MANAGE, "demo"), **settings) as demo:
        page = new_page(demo.url)
        page.goto(demo.link)
        assert_accessible(page)
        page.get_by_role("button", name="Enter as a teacher").click()
        expect(page.get_by_text("The class is made up")).to_be_visible()
        assert all(cookie["name"].startswith("recount-demo-") for cookie in page.context.cookies())
        page.get_by_role("link", name="Sample class").click()
        page.get_by_role("link", name="Week 6").first.click()
        expect(page.get_by_role("link", name="Review 10 answers")).to_be_visible(timeout=300_000)

        for role, text in (("a learner", "Week 6"), ("an administrator", "Learner 12")):
            page.get_by_role("link", name="Change role").click()
            page.get_by_role("button", name=f"Enter as {role}").click()
            expect(page.get_by_text(text).first).to_be_visible()

    assert not school.exists()
    assert not list(temporary.glob("recount-demo-*"))
