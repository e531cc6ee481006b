import io
import random
import wave

import av
import numpy as np
import pytest

from scoring.errors import InputError
from scoring.speech.decoding import MAX_BYTES, MAX_DURATION_S, SAMPLE_RATE, check, decode
from scoring.speech.encoding import playable_copy

# As MediaRecorder writes them: no length in the header, and no index.
STREAMED = {
    "chrome": ("webm", "libopus", {"live": "1", "cluster_time_limit": "1000"}),
    "firefox": ("ogg", "libopus", {"page_duration": "500000"}),
    "safari": ("mp4", "aac", {"movflags": "empty_moov+default_base_moof", "frag_duration": "1000000"}),
}


def tone(duration_s, hertz=440):
    return (0.3 * np.sin(2 * np.pi * hertz * np.arange(duration_s * SAMPLE_RATE) / SAMPLE_RATE)).astype(np.float32)


def seconds(samples):
    return len(samples) / SAMPLE_RATE


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() / seconds(samples)


def silent_wav(duration_s):
    file = io.BytesIO()
    with wave.open(file, "wb") as output:
        output.setparams((1, 1, 8000, 0, "NONE", ""))
        output.writeframes(b"\x80" * 8000 * duration_s)
    return file.getvalue()


@pytest.fixture(scope="module", params=STREAMED)
def streamed(request, encode):
    container, codec, options = STREAMED[request.param]
    return encode(tone(10), container, codec, options=options)


@pytest.mark.parametrize(
    ("container", "codec", "rate", "layout"),
    [
        ("wav", "pcm_s16le", 44_100, "stereo"),
        ("wav", "pcm_s24le", 96_000, "5.1"),
        ("wav", "pcm_mulaw", 8000, "mono"),
        ("aiff", "pcm_s16be", 22_050, "mono"),
        ("caf", "pcm_s16le", 16_000, "mono"),
        ("flac", "flac", 48_000, "stereo"),
        ("mp3", "libmp3lame", 44_100, "mono"),
        ("adts", "aac", 44_100, "mono"),
        ("ipod", "alac", 44_100, "mono"),
    ],
)
def test_common_formats_keep_their_length_and_pitch(encode, container, codec, rate, layout):
    samples = decode(encode(tone(2), container, codec, rate, layout))
    assert samples.dtype == np.float32
    assert seconds(samples) == pytest.approx(2, abs=0.1)
    assert pitch(samples) == pytest.approx(440, abs=2)


def test_the_content_decides_the_format_and_not_the_name(streamed, tmp_path):
    path = tmp_path / "concat:my answer %d.wav"
    path.write_bytes(streamed)
    assert seconds(decode(path)) == pytest.approx(10, abs=0.1)


@pytest.mark.parametrize("share", [0.25, 0.5, 0.93])
def test_the_first_chunks_decode_to_the_start_of_the_whole(streamed, share):
    part, whole = decode(streamed[: int(len(streamed) * share)]), decode(streamed)
    assert seconds(part) == pytest.approx(10 * share, abs=1.1)
    settled = len(part) - SAMPLE_RATE // 10
    np.testing.assert_allclose(part[:settled], whole[:settled], atol=1e-4)


@pytest.mark.parametrize("form", STREAMED)
def test_decoding_from_midway_gives_the_same_sound_at_the_same_time(answer, encode, form):
    container, codec, options = STREAMED[form]
    data = encode(answer, container, codec, options=options)
    whole, later = decode(data), decode(data, from_s=10)
    assert seconds(later) == pytest.approx(seconds(whole), abs=0.03)
    assert not later[: 9 * SAMPLE_RATE].any()
    heard = [np.abs(each[10 * SAMPLE_RATE : 15 * SAMPLE_RATE]).reshape(50, -1).mean(axis=1) for each in (whole, later)]
    assert np.corrcoef(*heard)[0, 1] > 0.95


def test_a_cut_at_any_byte_keeps_what_came_before(streamed):
    middle = len(streamed) // 2
    header = max(streamed.find(mark, middle) for mark in (b"moof", b"OggS", b"\x1f\x43\xb6\x75"))
    for end in range(header - 8, header + 330, 13):
        assert seconds(decode(streamed[:end])) > 4


@pytest.mark.parametrize("seed", range(8))
def test_damage_early_on_loses_only_what_is_near_it(streamed, seed):
    chance = random.Random(seed)
    start = int(len(streamed) * chance.uniform(0.15, 0.4))
    damaged = streamed[:start] + chance.randbytes(300) + streamed[start + 300 :]
    assert seconds(decode(damaged)) > 7.8


def test_a_change_of_rate_midway_is_followed(encode):
    samples = decode(encode(tone(2), "adts", "aac", 48_000) + encode(tone(2), "adts", "aac", 16_000, "stereo"))
    assert seconds(samples) == pytest.approx(4, abs=0.25)
    assert pitch(samples[-SAMPLE_RATE:]) == pytest.approx(440, abs=2)


def test_samples_are_always_finite_and_in_range(encode):
    samples = tone(1) * 100
    samples[5:8] = np.nan, np.inf, -np.inf
    assert np.abs(decode(encode(samples, "wav", "pcm_f32le", SAMPLE_RATE))).max() == 1


def test_a_video_gives_its_sound(encode):
    assert pitch(decode(encode(tone(2), "mp4", "aac", video=True))) == pytest.approx(440, abs=2)


@pytest.mark.parametrize("read", [check, decode])
class TestRefusals:
    def test_an_empty_file(self, read):
        with pytest.raises(InputError, match="empty"):
            read(b"")

    @pytest.mark.parametrize(
        "data",
        [b"My answer.\n" * 500, b"%PDF-1.7\n" + bytes(5000), b"RIFF", random.Random(0).randbytes(50_000)],
        ids=len,
    )
    def test_what_is_not_audio(self, read, data):
        with pytest.raises(InputError, match="not a recording"):
            read(data)

    def test_no_sound(self, read, encode):
        for data in (encode(None, "mp4", None, video=True), silent_wav(0)):
            with pytest.raises(InputError, match="no sound"):
                read(data)

    @pytest.mark.parametrize(
        "playlist",
        [
            "ffconcat version 1.0\nfile other.wav\n",
            "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{other}\n#EXT-X-ENDLIST\n",
        ],
    )
    def test_a_playlist_that_names_another_file(self, read, playlist, tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)
        (tmp_path / "other.wav").write_bytes(silent_wav(1))
        (tmp_path / "list.m3u8").write_text(playlist.format(other=tmp_path / "other.wav"))
        with pytest.raises(InputError, match="not a recording"):
            read(tmp_path / "list.m3u8")

    def test_too_long(self, read):
        read(silent_wav(MAX_DURATION_S))
        with pytest.raises(InputError, match="longer than 10 minutes"):
            read(silent_wav(MAX_DURATION_S + 1))

    def test_too_large(self, read, tmp_path):
        with (tmp_path / "large.wav").open("wb") as file:
            file.truncate(MAX_BYTES + 1)
        with pytest.raises(InputError, match="larger than 100 MB"):
            read(tmp_path / "large.wav")

    def test_a_missing_file_or_a_folder(self, read, tmp_path):
        for path in (tmp_path / "absent.wav", tmp_path):
            with pytest.raises(InputError, match="cannot be opened"):
                read(path)


@pytest.mark.parametrize("rate", [SAMPLE_RATE, 22_050])
def test_the_playable_copy_states_its_length_and_keeps_time(rate):
    samples = np.zeros(3 * rate, np.float32)
    samples[2 * rate] = 0.9
    copy = playable_copy(samples, rate)
    with av.open(io.BytesIO(copy)) as container:
        assert container.duration / av.time_base == pytest.approx(3, abs=0.1)
    assert np.abs(decode(copy)).argmax() / SAMPLE_RATE == pytest.approx(2, abs=0.05)
