"""Makes recogniser hypotheses for written answers, by speaking them into noise."""

from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from scoring.keypoints.formats import LabelledAnswer
from scoring.keypoints.mapping import map_labels
from scoring.model_store import ModelSettings
from scoring.speech.decoding import SAMPLE_RATE, Samples
from scoring.speech.synthesis import VOICES, Speech, speak_text
from scoring.speech.transcriber import Job, Transcriber

TARGET_WORD_ERROR_RATE = 0.163  # The paper's recogniser.
FIRST_SNR_DB = 3.0
SNR_RANGE_DB = (-8.0, 30.0)
SNR_DB_PER_ERROR_RATE = 12.0


def speak_and_recognise(answers: Sequence[LabelledAnswer]) -> list[str]:
    """The voices take turns. Each one's noise moves after every answer, to bring errors to the paper's rate."""
    transcriber = Transcriber.load(ModelSettings.from_environment())
    dice = np.random.default_rng(0)
    snr_db = dict.fromkeys(VOICES, FIRST_SNR_DB)
    hypotheses = []
    for index, answer in enumerate(tqdm(answers, "Speaking and recognising", unit="answer")):
        if not any(character.isalnum() for character in answer.response):
            hypotheses.append("")
            continue
        voice = VOICES[index % len(VOICES)]
        samples = add_noise(_resampled(speak_text(answer.response, voice)), snr_db[voice], dice)
        [transcript] = transcriber.transcribe([Job(samples)])
        hypotheses.append(transcript.text)
        mapped = map_labels(answer, transcript.text)
        excess = mapped.word_errors / max(1, mapped.reference_words) - TARGET_WORD_ERROR_RATE
        snr_db[voice] = float(np.clip(snr_db[voice] + SNR_DB_PER_ERROR_RATE * excess, *SNR_RANGE_DB))
    return hypotheses


def add_noise(samples: Samples, snr_db: float, dice: np.random.Generator) -> Samples:
    noisy = samples + dice.normal(0, samples.std() * 10 ** (-snr_db / 20), len(samples))
    result: Samples = (noisy / max(1.0, np.abs(noisy).max())).astype(np.float32)
    return result


def _resampled(speech: Speech) -> Samples:
    count = round(len(speech.samples) * SAMPLE_RATE / speech.sample_rate)
    return (np.fft.irfft(np.fft.rfft(speech.samples), count) * count / len(speech.samples)).astype(np.float32)
