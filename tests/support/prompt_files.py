"""Files of prompts, and their audio and pictures, as authors bring them."""

import csv
import io
import wave
import zipfile

import numpy as np
from PIL import Image

from scoring.speech.decoding import SAMPLE_RATE
from scoring.speech.encoding import playable_copy


def table(*rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def _tone(seconds):
    return (0.3 * np.sin(np.arange(seconds * SAMPLE_RATE) / 8)).astype(np.float32)


def wav(seconds=2):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        sound.writeframes((_tone(seconds) * 32767).astype("<i2").tobytes())
    return file.getvalue()


def mp3(seconds=2):
    return playable_copy(_tone(seconds))


def photo(size=(60, 40), **options):
    file = io.BytesIO()
    Image.radial_gradient("L").resize(size).convert("RGB").save(file, "JPEG", **options)
    return file.getvalue()
