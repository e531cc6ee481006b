import io
from pathlib import Path

import av
import pytest

from scoring.speech.decoding import SAMPLE_RATE, decode

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="session")
def answer():
    """About 20 s of synthesised speech, in four sentences."""
    return decode(FIXTURES / "bike-share-answer.opus")


@pytest.fixture(scope="session")
def answer_text():
    return (FIXTURES / "bike-share-answer.txt").read_text()


@pytest.fixture(scope="session")
def encode():
    def encode(samples, container, codec, rate=48_000, layout="mono", options=None, video=False):
        file = io.BytesIO()
        with av.open(file, "w", format=container, container_options=options or {}) as output:
            if video:
                pictures = output.add_stream("mpeg4", 1, width=32, height=32)
            sound = output.add_stream(codec, rate, layout=layout) if codec else None
            if video:
                output.mux(pictures.encode(av.VideoFrame(32, 32, "yuv420p")) + pictures.encode(None))
            if sound:
                frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
                frame.sample_rate, frame.pts = SAMPLE_RATE, 0
                output.mux(sound.encode(frame) + sound.encode(None))
        return file.getvalue()

    return encode
