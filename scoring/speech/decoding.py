"""From a recording in any common format to 16 kHz mono samples."""

import io
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from scoring.errors import InputError

Samples = NDArray[np.float32]
Packets = Iterator["av.Packet[av.AudioStream]"]

SAMPLE_RATE = 16_000
MAX_BYTES = 100 * 1024 * 1024
MAX_DURATION_S = 10 * 60
# Encoders pad the end, and a recording of exactly the limit must pass.
CODEC_PADDING_S = 0.5
CODEC_MEMORY_S = 0.5  # A decoder that starts midway needs this long to sound right.

# FFmpeg also reads playlists and scripts, which open any file or address that they name. These formats do not.
CONTAINERS = "aac,ac3,aiff,amr,asf,au,avi,caf,flac,flv,matroska,mov,mp3,mpeg,mpegts,ogg,w64,wav,wv"
MAX_READ_ERRORS = 100
MAX_CPU_S = 30  # For one pass. Ten minutes in any ordinary format take a few seconds.

TOO_LARGE = f"The file is larger than {MAX_BYTES // 1024**2} MB. Send a shorter recording, or only its sound."
TOO_LONG = f"The recording is longer than {MAX_DURATION_S // 60} minutes. Send only the answer."
EMPTY = "The file is empty. Please record it again."
NOT_AUDIO = "The file is not a recording, or its start is damaged. Use MP3, M4A, WAV, WebM, Ogg or a video."
NO_SOUND = "The file has no sound in it. Please record it again."
UNREADABLE_SOUND = "The sound in the file is damaged or in an unusual format. Save it as MP3, M4A or WAV."


def decode(source: Path | bytes, from_s: float = 0.0) -> Samples:
    """All the sound that can be read. Damaged packets are skipped, and a cut-off end is just the end.

    What lies before `from_s` may be left silent, which spares decoding a live recording's start again and again.
    """
    data = _contents(source)
    check(data)
    with _open(data) as container:
        skipped_s, packets = _skip(_packets(container), from_s - CODEC_MEMORY_S)
        count = round(skipped_s * SAMPLE_RATE)
        blocks: list[Samples] = [np.zeros(count, np.float32)]
        for frame in _resampled(frame for packet in packets for frame in _decoded(packet)):
            count += frame.samples
            _refuse_if_too_long(count / SAMPLE_RATE)  # Packets can lie about their length; samples cannot.
            blocks.append(frame.to_ndarray()[0].astype(np.float32, copy=False))
    if not count:
        raise InputError(UNREADABLE_SOUND)
    samples = np.nan_to_num(np.concatenate(blocks), copy=False)
    return np.clip(samples, -1.0, 1.0, out=samples)


def check(source: Path | bytes) -> float:
    """Refuse what `decode` would refuse, without decoding more than the first sound. Returns the length in seconds."""
    with _open(_contents(source)) as container:
        # Headers are no guide: a browser's has no length, and a cut-off file's has the wrong one.
        duration_s = 0.0
        has_packets = has_sound = False
        for packet in _packets(container):
            has_packets = True
            has_sound = has_sound or bool(_decoded(packet))
            duration_s += _duration_s(packet)
            _refuse_if_too_long(duration_s)
    if not has_sound:
        raise InputError(UNREADABLE_SOUND if has_packets else NO_SOUND)
    return duration_s


def _refuse_if_too_long(duration_s: float) -> None:
    if duration_s > MAX_DURATION_S + CODEC_PADDING_S:
        raise InputError(TOO_LONG)


def _contents(source: Path | bytes) -> bytes:
    """The bytes without their name: extensions are often wrong, so FFmpeg must go by the content."""
    try:
        if isinstance(source, Path) and source.stat().st_size <= MAX_BYTES:
            with source.open("rb") as file:
                source = file.read(MAX_BYTES + 1)  # A pipe has no size.
    except OSError as error:
        raise InputError(f"The file cannot be opened: {error.strerror}.") from error
    if isinstance(source, Path) or len(source) > MAX_BYTES:
        raise InputError(TOO_LARGE)
    if not source:
        raise InputError(EMPTY)
    return source


class _ForwardOnly(io.BytesIO):
    def seekable(self) -> bool:
        return False


def _open(data: bytes) -> InputContainer:
    # Given the chance, FFmpeg first reads an MP4's every fragment header, and refuses the file if the last is cut off.
    for file in (io.BytesIO(data), _ForwardOnly(data)):
        with suppress(av.FFmpegError, OSError, ValueError):
            return av.open(file, "r", container_options=_options())
    raise InputError(NOT_AUDIO)


@cache
def _options() -> dict[str, str]:
    """Opening a file would otherwise decode its pictures, and a small file can hold gigabytes of them."""
    sound_decoders = []
    for name in av.codecs_available:
        with suppress(ValueError):  # It can only encode.
            sound_decoders += [name] if av.Codec(name, "r").type == "audio" else []
    return {"format_whitelist": CONTAINERS, "protocol_whitelist": "", "codec_whitelist": ",".join(sound_decoders)}


def _packets(container: InputContainer) -> Iterator[av.Packet[av.AudioStream]]:
    if not container.streams.audio:
        raise InputError(NO_SOUND)
    # A phone's video can have a second, spatial sound track that FFmpeg cannot decode.
    stream = next((stream for stream in container.streams.audio if stream.cctx), container.streams.audio[0])
    deadline = time.thread_time() + MAX_CPU_S
    for _ in range(MAX_READ_ERRORS):
        with suppress(av.FFmpegError, OSError, ValueError):  # Reading again goes on from after the damage.
            for packet in container.demux(stream):
                if time.thread_time() > deadline:
                    raise InputError(UNREADABLE_SOUND)
                if packet.size:
                    yield packet
            return


def _decoded(packet: av.Packet[av.AudioStream]) -> list[av.AudioFrame]:
    try:
        return packet.decode()
    except av.FFmpegError, ValueError:
        return []


def _duration_s(packet: av.Packet[av.AudioStream]) -> float:
    return (packet.duration or 0) * float(packet.time_base or 0)


def _skip(packets: Packets, until_s: float) -> tuple[float, Packets]:
    """The time passed over and the packets after it. A packet that does not state its length must be decoded."""
    skipped_s = 0.0
    for packet in packets:
        if not 0 < _duration_s(packet) <= until_s - skipped_s:
            return skipped_s, chain([packet], packets)
        skipped_s += _duration_s(packet)
    return skipped_s, packets


def _resampled(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    # The rate or the channels can change midway, as when a headset connects, and a resampler takes only one kind.
    for _, alike in groupby(frames, key=lambda frame: (frame.sample_rate, frame.layout.name, frame.format.name)):
        resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE, frame_size=SAMPLE_RATE)
        with suppress(av.FFmpegError):  # Damage can pose as an impossible rate or layout.
            for frame in alike:
                frame.pts = None
                yield from resampler.resample(frame)
            yield from resampler.resample(None)
