"""Keeping the translations up to date. This needs GNU gettext; running Recount does not."""

import re
import subprocess
from pathlib import Path

from django.conf import settings
from django.utils.translation import to_locale
from django.utils.translation.template import templatize

from feedback.languages import TRANSLATED_VIEWS
from scoring.speech import decoding

# What else has words on those views' pages. Templates need no listing: they are followed from the views.
MODULES = (
    *TRANSLATED_VIEWS,
    "feedback.actions.attempts",
    "feedback.actions.classes",
    "feedback.actions.disputing",
    "feedback.actions.downloading",
    "feedback.actions.recordings",
    "feedback.actions.throttling",
    "feedback.delivery_tips",
    "feedback.flags",
    "feedback.forms.accounts",
    "feedback.forms.rendering",
    "feedback.learning.progress",
    "feedback.models.accounts",
    "feedback.models.analyses",
    "feedback.models.attempts",
    "feedback.models.prompts",
    "feedback.models.reviews",
    "feedback.prompt_search",
)
ERROR_PAGES = ("403_csrf.html", "404.html", "500.html")
# The scoring library knows nothing of Django, so these are looked up when they are shown.
REFUSALS = (
    decoding.TOO_LARGE,
    decoding.TOO_LONG,
    decoding.EMPTY,
    decoding.NOT_AUDIO,
    decoding.NO_SOUND,
    decoding.UNREADABLE_SOUND,
)
TEMPLATE_NAME = re.compile(r'"([\w/]+\.(?:html|txt))"')


def catalogues() -> list[Path]:
    languages = (code for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE)
    return [settings.PACKAGE_DIR / "locale" / to_locale(code) / "LC_MESSAGES" / "django.po" for code in languages]


def extract(folder: Path) -> Path:
    """Write a template catalogue of all that must be translated."""
    modules = [settings.PACKAGE_DIR.parent / f"{name.replace('.', '/')}.py" for name in MODULES]
    named = [name for module in modules for name in TEMPLATE_NAME.findall(module.read_text(encoding="utf-8"))]
    calls = [templatize(source) for source in _templates([*ERROR_PAGES, *named])]
    calls += [f"gettext({refusal!r})" for refusal in REFUSALS]
    (folder / "pages.py").write_text("\n".join(calls), encoding="utf-8")
    options = ["--language=Python", "--from-code=UTF-8", "--no-location", f"--output={folder / 'django.pot'}"]
    options += ["--keyword=gettext_lazy", "--keyword=ngettext_lazy:1,2", "--keyword=pgettext:1c,2"]
    subprocess.run(["xgettext", *options, folder / "pages.py", *modules], check=True)
    return folder / "django.pot"


def merge(catalogue: Path, template: Path) -> None:
    merging = ["msgmerge", "--quiet", "--no-fuzzy-matching", str(catalogue), str(template)]
    merged = subprocess.run(merging, check=True, stdout=subprocess.PIPE).stdout
    subprocess.run(["msgattrib", "--no-obsolete", "--no-wrap", "-o", catalogue], input=merged, check=True)


def compile_to(catalogue: Path, compiled: Path) -> None:
    subprocess.run(["msgfmt", "--check-format", "--statistics", "-o", compiled, catalogue], check=True)


def _templates(names: list[str]) -> list[str]:
    """The sources of these templates, and of all that they extend or include."""
    folders = [settings.PAGES_DIR / "templates", settings.PACKAGE_DIR / "demo" / "templates"]
    sources: dict[Path, str] = {}
    for name in names:  # The list grows as it is read.
        for path in (folder / name for folder in folders):
            if path.exists() and path not in sources:
                sources[path] = path.read_text(encoding="utf-8")
                names += TEMPLATE_NAME.findall(sources[path])
    return list(sources.values())
