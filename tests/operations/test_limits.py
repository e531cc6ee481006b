"""Each stated limit, at ten times its size, in a process that the system kills if it takes much memory or time."""

import io
import json
import struct
import subprocess
import sys
import wave
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import av
import pytest
from django.conf import settings
from django.urls import reverse

from feedback.actions.attempts import start_attempt
from feedback.actions.recordings import MAX_CHUNKS
from feedback.roster_files import MAX_ROSTER_ROWS
from feedback.views.recording import MAX_NOTES
from scoring.documents import MAX_DEPTH
from scoring.holistic.rating_files import MAX_RATINGS
from scoring.keypoints.formats import MAX_ANSWER_CHARACTERS, MAX_KEY_POINT_CHARACTERS
from scoring.prompt import MAX_KEY_POINTS
from scoring.prompt_sets import attachments, media
from scoring.prompt_sets.reading import MAX_ZIP_BYTES
from scoring.prompt_sets.records import MAX_PROMPTS
from scoring.speech import decoding
from scoring.tables import cells
from scoring.tables.writing import Format, write_table
from scoring.text_files import MAX_TEXT_FILE_BYTES
from tests.support.cast import signed_in
from tests.support.doubles import SPOKEN_ANSWER

TIMES = 10
VAST_SIDE = 1000
CAPPED = """
import json, resource, sys, time
from pathlib import Path
import psutil, PIL.Image, chardet, openpyxl
from scoring.errors import InputError
from scoring.holistic.rating_files import read_ratings as ratings
from scoring.keypoints.formats import read_answers as answers
from scoring.prompt_files import read_prompt as prompt
from scoring.prompt_sets import media
from scoring.prompt_sets.reading import read_prompt_set
from scoring.speech.decoding import decode as audio
from scoring.tables.reading import Column, read_table_file

prompts = lambda path: read_prompt_set(path.open("rb"), path.name)
picture = lambda path: media.picture(path.read_bytes)
table = lambda path: read_table_file(path, [Column("name", required=True)])
roster = lambda path: read_table_file(path, [Column("name", required=True)], int(sys.argv[2]))

most_bytes = psutil.Process().memory_info().vms + 400 * 1024**2
resource.setrlimit(resource.RLIMIT_AS, (most_bytes, most_bytes))
for path in sorted(Path(sys.argv[1]).iterdir()):
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 10, resource.RLIM_INFINITY))
    try:
        globals()[path.name.partition("-")[0]](path)
        outcome = "accepted"
    except (InputError, MemoryError) as error:
        outcome = str(error) or "out of memory"
    print(json.dumps([path.name, outcome]), flush=True)
"""


def sparse(size, start=b""):
    def write(path):
        with path.open("wb") as file:
            file.write(start)
            file.truncate(TIMES * size)

    return write


def text(content):
    return lambda path: path.write_text(content())


def lines(heading, line, count):
    return text(lambda: "\n".join([heading, *(line.format(number) for number in range(TIMES * count))]))


def long_sound(path):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 1, 4000, 0, "NONE", ""))
        file.writeframes(bytes(TIMES * decoding.MAX_DURATION_S * 4000))


def png(side, rows=0):
    def part(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = part(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0))
    return (
        b"\x89PNG\r\n\x1a\n" + header + part(b"IDAT", zlib.compress(bytes(rows * (4 * side + 1)))) + part(b"IEND", b"")
    )


def sound_with_a_vast_picture(path):
    with av.open(path, "w", format="mov") as container:
        video, sound = container.add_stream("png"), container.add_stream("pcm_s16le", 8000, layout="mono")
        video.cctx.width, video.cctx.height, video.cctx.pix_fmt = 16, 16, "rgba"
        packet = av.Packet(png(VAST_SIDE, rows=VAST_SIDE))
        packet.stream, packet.pts, packet.dts = video, 0, 0
        container.mux(packet)
        frame = av.AudioFrame("s16", "mono", 8000)
        frame.sample_rate = 8000
        container.mux(sound.encode(frame))


def zip_claiming(members, vast, size):
    """Its directory says that one member unpacks to this size, as a bomb's does."""

    def write(path):
        with ZipFile(path, "w", ZIP_DEFLATED) as archive:
            for name, data in members().items():
                archive.writestr(name, data)
            archive.getinfo(vast).file_size = TIMES * size

    return write


def workbook():
    with ZipFile(io.BytesIO(write_table(["name"], [["Ada"]], Format.XLSX))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def with_audio():
    return {"prompts.csv": "question,key point 1,audio\nWhy?,Because,a.mp3", "a.mp3": "sound"}


def many_members(path):
    with ZipFile(path, "w") as archive:
        for number in range(TIMES * attachments.MAX_MEMBERS):
            archive.mkdir(str(number))


def answer(response="It is so.", point="It is.", points=1):
    row = {"id": "a", "prompt_id": "p", "question": "Why?", "response": response}
    return text(lambda: json.dumps(row | {"key_points": [{"text": point, "verdict": "missing"}] * points}))


CASES = {
    "audio-size": (sparse(decoding.MAX_BYTES), "larger than"),
    "audio-length": (long_sound, "longer than"),
    "table-size": (sparse(cells.MAX_TABLE_BYTES), "larger than"),
    "table-rows": (lines("name", "Learner {}", cells.MAX_ROWS), "rows"),
    "table-cells": (text(lambda: "name\n" + ("," * 1000 + "\n") * 20_000), "cells"),
    "table-unpacked": (zip_claiming(workbook, "xl/worksheets/sheet1.xml", cells.MAX_UNPACKED_BYTES), "MB"),
    "roster-rows": (lines("name", "Learner {}", MAX_ROSTER_ROWS), "rows"),
    "ratings-rows.csv": (lines("speaker,score,transcript", "{},3,It is so", MAX_RATINGS), "rows"),
    "prompts-rows.csv": (lines("question,key point 1", "Why {}?,Because", MAX_PROMPTS), "5,000"),
    "prompts-rows.json": (lines("", '{{"question": "Why {}?", "key_points": ["So"]}}', MAX_PROMPTS), "5,000"),
    "prompts-rows.yaml": (lines("", "- question: Why {}?\n  key_points: [So]", MAX_PROMPTS), "5,000"),
    "prompts-depth.yaml": (text(lambda: "[" * TIMES * MAX_DEPTH + "a" + "]" * TIMES * MAX_DEPTH), "nested"),
    "prompts-size.zip": (sparse(MAX_ZIP_BYTES, b"PK\x03\x04"), "larger than"),
    "prompts-unpacked.zip": (zip_claiming(with_audio, "a.mp3", attachments.MAX_UNPACKED_BYTES), "unpacks to"),
    "prompts-member.zip": (zip_claiming(with_audio, "a.mp3", attachments.MAX_MEMBER_BYTES), "larger than"),
    "prompts-members.zip": (many_members, "files"),
    "prompt-size.yaml": (sparse(MAX_TEXT_FILE_BYTES), "larger than"),
    "prompt-points.yaml": (lines("question: Why?\nkey_points:", "- Point {}", MAX_KEY_POINTS), "key points"),
    "picture-size": (sparse(media.MAX_PICTURE_BYTES), "larger than"),
    "picture-pixels": (
        lambda path: path.write_bytes(png(int((TIMES * media.MAX_PICTURE_PIXELS) ** 0.5))),
        "megapixels",
    ),
    "answers-length": (answer(response="so " * (TIMES * MAX_ANSWER_CHARACTERS // 3)), "characters"),
    "answers-point": (answer(point="so " * (TIMES * MAX_KEY_POINT_CHARACTERS // 3)), "characters"),
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("oversized")
    for name, (write, _) in CASES.items():
        write(folder / name)
    command = [sys.executable, "-c", CAPPED, folder, str(MAX_ROSTER_ROWS)]
    printed = subprocess.run(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE).stdout
    return dict(map(json.loads, printed.splitlines()))


@pytest.mark.parametrize("name", sorted(CASES))
def test_a_file_far_past_a_limit_is_refused_cheaply(outcomes, name):
    assert CASES[name][1] in outcomes.get(name, "the process was killed")


def test_a_videos_pictures_are_never_decoded(tmp_path):
    sound_with_a_vast_picture(file := tmp_path / "video")
    with av.open(file) as unguarded, decoding._open(file.read_bytes()) as guarded:  # Only decoding finds the real size.
        assert [each.streams.video[0].cctx.width for each in (unguarded, guarded)] == [VAST_SIDE, 16]
    assert len(decoding.decode(file)) == decoding.SAMPLE_RATE


def test_decoding_gives_up_when_its_time_is_spent(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_CPU_S", -1)
    with pytest.raises(decoding.InputError, match="unusual format"):
        decoding.decode(SPOKEN_ANSWER)


def test_the_recorders_limits_hold(cast):
    attempt, client = start_attempt(cast.learner, cast.prompt), signed_in(cast.learner)

    def send(name, number, data=b"x"):
        url = reverse(name, args=[attempt.id, attempt.id, number])
        return client.post(url, data, content_type="application/octet-stream").status_code

    assert send("attempt_chunk", TIMES * MAX_CHUNKS) == send("attempt_stop", TIMES * MAX_CHUNKS) == 409
    assert send("attempt_chunk", 0, bytes(TIMES * settings.DATA_UPLOAD_MAX_MEMORY_SIZE)) == 400
    client.post(reverse("attempt_notes", args=[attempt.id]), {"notes": "n" * TIMES * MAX_NOTES})
    attempt.refresh_from_db()
    assert (len(attempt.notes), attempt.chunks.count()) == (MAX_NOTES, 0)
