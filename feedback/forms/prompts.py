"""The prompt editor."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.core.validators import MaxLengthValidator
from django.utils.translation import gettext_lazy as _

from scoring.errors import InputError
from scoring.prompt import MAX_KEY_POINTS, MAX_TIMING_S
from scoring.prompt_sets import media
from scoring.prompt_sets.content import (
    LONGEST,
    MAX_WEIGHT,
    MIN_WEIGHT,
    Point,
    PromptContent,
    clean_line,
    clean_point,
    clean_text,
    split_tags,
    title_from,
)
from scoring.source_links import find_quotation
from scoring.speech.decoding import MAX_BYTES

BLANK = PromptContent(id="", title="", question="", key_points=(), status="draft")
EMPTY_ROWS = 3
PRESETS = (  # Seconds to prepare and to speak.
    (_("Integrated summary"), 30, 60),
    (_("Retell a lecture"), 10, 40),
    (_("Group discussion"), 10, 120),
    (_("Immediate"), 0, 45),
)


class Text(forms.CharField):
    """Has no `maxlength`, with which a browser would cut a long paste short and say nothing."""

    def __init__(self, name: str, rows: int = 0, *, is_line: bool = False, required: bool = False, **options: Any):
        attributes = {"lang": "en", **options.pop("attrs", {})}
        widget = forms.Textarea({**attributes, "rows": rows}) if rows else forms.TextInput(attributes)
        super().__init__(widget=widget, required=required, validators=[MaxLengthValidator(LONGEST[name])], **options)
        self.tidy = clean_line if is_line or not rows else clean_text

    def to_python(self, value: Any) -> str:
        return self.tidy(value or "")


class PointForm(forms.Form):
    identity = forms.UUIDField(required=False, widget=forms.HiddenInput)
    text = Text("key_point", 1, is_line=True)
    weight = forms.FloatField(label=_("Weight"), required=False, min_value=MIN_WEIGHT, max_value=MAX_WEIGHT, initial=1)
    hint = Text("hint", label=_("Hint"), help_text=_("A nudge for a learner who missed this point."))
    source = Text(
        "source",
        2,
        is_line=True,
        label=_("Where it comes from"),
        help_text=_("Found for you when you save. To correct it, copy the words from the reading or the script."),
    )

    found_source = ""

    @property
    def is_detailed(self) -> bool:
        filled = self["hint"].value() or self["source"].value() or str(self["weight"].value() or 1) not in ("1", "1.0")
        return bool(filled or (self.is_bound and self.errors))


PointFormSet = forms.formset_factory(PointForm, extra=0, max_num=MAX_KEY_POINTS, absolute_max=5 * MAX_KEY_POINTS)


class PromptForm(forms.Form):
    revision = forms.IntegerField(required=False, widget=forms.HiddenInput)
    title = Text("title", label=_("Title"), help_text=_("Learners see it before they start, so give nothing away."))
    question = Text("question", 3, required=True, label=_("Question"))
    reading = Text("reading", 4, label=_("Reading"))
    listening = Text(
        "listening",
        5,
        label=_("Listening script"),
        help_text=_("With no audio, a synthetic voice reads it. Start each turn with a name, like “Ana: Hello.”"),
    )
    audio = forms.FileField(
        label=_("Listening audio or video"),
        required=False,
        help_text=_("Up to 10 minutes and 100 MB. Leave the script empty and it will be written for you."),
    )
    remove_audio = forms.BooleanField(label=_("Remove this audio"), required=False)
    picture = forms.FileField(label=_("Picture"), required=False, widget=forms.FileInput({"accept": "image/*"}))
    remove_picture = forms.BooleanField(label=_("Remove this picture"), required=False)
    picture_description = Text(
        "picture_description",
        2,
        label=_("Description of the picture"),
        help_text=_("Read out to learners who cannot see it, so include what they need to answer."),
    )
    sample = Text("sample", 4, label=_("Sample answer"), help_text=_("Learners can see it after they have answered."))
    prepare_s = forms.IntegerField(label=_("Seconds to prepare"), min_value=0, max_value=MAX_TIMING_S)
    speak_s = forms.IntegerField(label=_("Seconds to speak"), min_value=1, max_value=MAX_TIMING_S)
    kind = Text("kind", label=_("Kind"), attrs={"list": "kinds"})
    level = Text("level", label=_("Level"), attrs={"list": "levels"})
    tags = Text("tags", label=_("Tags"), help_text=_("Separate them with commas."))
    shared = forms.BooleanField(label=_("Share with the whole school"), required=False)

    def __init__(self, stored: PromptContent, revision: int, data: Any = None, files: Any = None) -> None:
        initial = vars(stored) | {"tags": ", ".join(stored.tags), "revision": revision, "audio": None, "picture": None}
        super().__init__(data, files, initial=initial)
        self.stored = stored
        rows = [asdict(point) | {"weight": f"{point.weight:g}"} for point in stored.key_points] or [{}] * EMPTY_ROWS
        self.points = PointFormSet(data, prefix="points", initial=rows if data is None else None)

    def clean_audio(self) -> media.Media | None:
        return self._uploaded("audio", media.listening_audio)

    def clean_picture(self) -> media.Media | None:
        return self._uploaded("picture", media.picture)

    def clean(self) -> None:
        if not self.points.is_valid():
            raise forms.ValidationError(_("Check the key points."))
        rows = [row for row in self.points if row.cleaned_data.get("text")]
        points = [self._point(row, index) for index, row in enumerate(rows)]
        self.key_points = tuple(point for point in points if point.text)
        if not 1 <= len(self.key_points) <= MAX_KEY_POINTS:
            raise forms.ValidationError(_("A prompt needs 1 to %(most)s key points.") % {"most": MAX_KEY_POINTS})
        if not self.errors:
            self._check_sources(rows)

    def content(self) -> PromptContent:
        """Of a valid form."""
        values = {name: value for name, value in self.cleaned_data.items() if hasattr(self.stored, name)}
        for name in ("audio", "picture"):
            values[name] = values[name] or (None if self.cleaned_data[f"remove_{name}"] else getattr(self.stored, name))
        values |= {"title": values["title"] or title_from(values["question"]), "tags": split_tags(values["tags"])}
        return replace(self.stored, key_points=self.key_points, **values)

    def _uploaded(self, name: str, check: Callable[[Callable[[], bytes]], media.Media]) -> media.Media | None:
        file: UploadedFile[bytes] | None = self.cleaned_data[name]
        if file is None:
            return None
        data = file.read(MAX_BYTES + 1)
        try:
            return check(lambda: data)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error

    def _point(self, row: PointForm, index: int) -> Point:
        values = row.cleaned_data
        text = clean_point(values["text"], index)
        return Point(text, values["weight"] or 1.0, values["hint"], values["source"], values["identity"])

    def _check_sources(self, rows: list[PointForm]) -> None:
        texts = self.content().for_scoring()
        for row in rows:
            if row.cleaned_data["source"] and not find_quotation(texts, row.cleaned_data["source"]):
                row.add_error(
                    "source", _("These words are not in the reading or the script. Copy them, or clear this.")
                )
        if any(row.errors for row in rows):
            raise forms.ValidationError(_("Check the key points."))


class TrialForm(forms.Form):
    answer = Text("sample", 4, required=True, label=_("Type any answer"))


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("File"), help_text=_("xlsx, CSV, YAML or JSON, or a zip of one of these with its audio and pictures.")
    )
    for_school = forms.BooleanField(label=_("Import for the whole school, not as my own"), required=False)
