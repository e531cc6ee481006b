import gettext
import subprocess

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import get_resolver, reverse

from feedback import catalogues
from feedback.actions.attempts import start_attempt
from feedback.languages import TRANSLATED_VIEWS
from tests.support.cast import answer, signed_in
from tests.support.programs import program

UPDATE = "Run `./run update_translations`, translate what it adds to feedback/locale/, and run it again."
SPANISH = {"accept-language": "es-MX,es;q=0.9,en;q=0.5"}

each_catalogue = pytest.mark.parametrize("catalogue", catalogues.catalogues(), ids=lambda path: path.parts[-3])


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    program("xgettext")
    return catalogues.extract(tmp_path_factory.mktemp("catalogue"))


def messages(compiled):
    with compiled.open("rb") as file:
        return gettext.GNUTranslations(file)._catalog


@each_catalogue
def test_all_that_a_learner_reads_is_translated(catalogue, template):
    comparison = subprocess.run(["msgcmp", "--no-fuzzy-matching", catalogue, template], capture_output=True, text=True)
    assert comparison.returncode == 0, f"{comparison.stderr}{UPDATE}"


@each_catalogue
def test_the_compiled_catalogue_is_fresh(catalogue, tmp_path):
    program("msgfmt")
    catalogues.compile_to(catalogue, tmp_path / "fresh.mo")
    assert messages(catalogue.with_suffix(".mo")) == messages(tmp_path / "fresh.mo"), UPDATE


def test_every_view_before_sign_in_is_among_the_translated():
    views = [pattern.callback for pattern in get_resolver().url_patterns]
    public = {view.__module__ for view in views if not getattr(view, "login_required", True)}
    without_pages = {"django.views.i18n", "feedback.views.operations"}  # A redirect, and replies for monitors.
    assert public - without_pages <= set(TRANSLATED_VIEWS)


@pytest.mark.parametrize(
    "asked, language, heading, note",
    [
        ("es-MX,es;q=0.9", "es", "Iniciar sesión", "Un modelo informático ha traducido"),
        ("zh-CN,zh;q=0.9", "zh-hans", "登录", "由计算机模型翻译"),
        ("fr", "en", "Sign in", ""),
    ],
)
def test_signing_in_follows_the_browser(db, asked, language, heading, note):
    html = Client(headers={"host": "localhost", "accept-language": asked}).get(reverse("sign_in")).text
    assert f'<html lang="{language}">' in html and f"{heading}</h1>" in html and note in html


def test_feedback_is_translated_but_the_numbers_for_its_script_are_not(cast):
    attempt = answer(cast.learner, cast.prompt)
    html = signed_in(cast.learner).get(reverse("attempt", args=[attempt.id]), headers=SPANISH).text
    assert "Has cubierto 1 de 4 puntos clave" in html
    assert 'data-start="0.4"' in html and 'stroke-dasharray="0.375 1"' in html


def test_a_refused_file_is_explained_in_the_learners_language(cast):
    address = reverse("attempt_upload", args=[start_attempt(cast.learner, cast.prompt).id])
    response = signed_in(cast.learner).post(address, {"recording": SimpleUploadedFile("a", b"Text")}, headers=SPANISH)
    assert response.json()["error"].startswith("El archivo no es una grabación")


def test_a_learner_can_choose_english(cast):
    client = signed_in(cast.learner)
    client.post(reverse("set_language"), {"language": "en"}, headers=SPANISH)
    html = client.get(reverse("home"), headers=SPANISH).text
    assert "To do" in html and "Español" in html


def test_a_teachers_page_is_in_one_language(cast):
    client = signed_in(cast.teacher)
    assert "Tus clases" in client.get(reverse("home"), headers=SPANISH).text
    html = client.get(reverse("classes"), headers=SPANISH).text
    assert '<html lang="en">' in html and "Sign out" in html
