"""A copy that every browser can play and seek in, which a browser's own recording is not."""

import io

import av

from scoring.speech.decoding import SAMPLE_RATE, Samples

PLAYABLE_SUFFIX = ".mp3"
PLAYABLE_TYPE = "audio/mpeg"
# At a constant rate a time maps straight to a byte, so a click on a word lands on that word.
BITS_PER_SECOND = 48_000
LAME_QUALITY = "7"  # From 0, the slowest, to 9. Speech sounds the same, and someone is waiting.


def playable_copy(samples: Samples, sample_rate: int = SAMPLE_RATE) -> bytes:
    file = io.BytesIO()
    with av.open(file, "w", format="mp3") as container:
        stream = container.add_stream("libmp3lame", sample_rate, {"compression_level": LAME_QUALITY}, layout="mono")
        assert isinstance(stream, av.AudioStream)
        stream.cctx.bit_rate = BITS_PER_SECOND
        frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), format="fltp", layout="mono")
        frame.sample_rate = sample_rate
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return file.getvalue()


def is_playable(data: bytes) -> bool:
    """Whether this is an MP3 of constant rate already, whose frames differ by no more than a byte of padding."""
    try:
        with av.open(io.BytesIO(data), "r", container_options={"format_whitelist": "mp3"}) as container:
            sizes = [packet.size for packet in container.demux(audio=0) if packet.size][:-1]  # The last may be cut.
            return container.streams.audio[0].cctx.name.startswith("mp3") and max(sizes) - min(sizes) <= 1
    except av.FFmpegError, OSError, ValueError:
        return False
