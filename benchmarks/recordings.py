"""A folder of recordings with known words, and the chunks that a browser would have sent of them."""

import io
import json
from argparse import ArgumentParser
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import av

from scoring.errors import InputError
from scoring.speech.decoding import SAMPLE_RATE, Samples, decode

CHUNK_S = 1  # As in the recorder.
BITS_PER_SECOND = 32_000
WEBM_SIGNATURE = b"\x1a\x45\xdf\xa3"


@dataclass(frozen=True)
class Recording:
    webm: bytes
    text: str
    duration_s: float

    def chunks(self) -> list[tuple[float, bytes]]:
        """Each chunk, with the time at which a recorder would have it."""
        cuts = [(0.0, 0)]
        with av.open(io.BytesIO(self.webm), "r") as container:
            for packet in container.demux(audio=0):
                if packet.pts is None or packet.pos is None or packet.time_base is None:
                    continue
                if len(cuts) * CHUNK_S <= (time_s := float(packet.pts * packet.time_base)) < self.duration_s:
                    cuts.append((time_s, packet.pos))
        cuts.append((self.duration_s, len(self.webm)))
        return [(time_s, self.webm[start:end]) for (_, start), (time_s, end) in pairwise(cuts)]


def add_data_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help="holds index.jsonl: `audio` and `text`")
    parser.add_argument("--limit", type=int, help="use only the first so many recordings")


def read_recordings(folder: Path, limit: int | None = None) -> list[Recording]:
    try:
        lines = (folder / "index.jsonl").read_text(encoding="utf-8").splitlines()
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
    rows = [json.loads(line) for line in lines if line.strip()][:limit]
    return [recording_of((folder / row["audio"]).read_bytes(), row["text"]) for row in rows]


def recording_of(file: bytes, text: str) -> Recording:
    samples = decode(file)
    return Recording(file if file.startswith(WEBM_SIGNATURE) else as_webm(samples), text, len(samples) / SAMPLE_RATE)


def as_webm(samples: Samples, sample_rate: int = SAMPLE_RATE) -> bytes:
    file = io.BytesIO()
    with av.open(file, "w", format="webm") as container:
        stream = container.add_stream("libopus", 48_000, layout="mono")
        assert isinstance(stream, av.AudioStream)
        stream.bit_rate = BITS_PER_SECOND
        frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), format="flt", layout="mono")
        frame.sample_rate = sample_rate
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return file.getvalue()
