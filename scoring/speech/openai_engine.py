"""OpenAI's own Whisper code: the reference, and the choice on a GPU."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import torch
import whisper
from safetensors.torch import load_file
from whisper.timing import find_alignment
from whisper.tokenizer import get_tokenizer

from scoring.speech.decoding import SAMPLE_RATE, Samples
from scoring.speech.transcript import Word
from scoring.speech.whisper_output import Guess, timed_words, token_limit

# `whisper.load_model` fetches from a host that many networks block. The Hugging Face checkpoint holds the same
# weights under other names.
RENAMES = (
    (r"^model\.", ""),
    (r"\.layers\.", ".blocks."),
    (r"\.self_attn_layer_norm\.", ".attn_ln."),
    (r"\.encoder_attn_layer_norm\.", ".cross_attn_ln."),
    (r"\.final_layer_norm\.", ".mlp_ln."),
    (r"\.self_attn\.", ".attn."),
    (r"\.encoder_attn\.", ".cross_attn."),
    (r"\.q_proj\.", ".query."),
    (r"\.k_proj\.", ".key."),
    (r"\.v_proj\.", ".value."),
    (r"\.out_proj\.", ".out."),
    (r"\.fc1\.", ".mlp.0."),
    (r"\.fc2\.", ".mlp.2."),
    (r"\.embed_positions\.weight", ".positional_embedding"),
    (r"\.embed_tokens\.", ".token_embedding."),
    (r"^encoder\.layer_norm\.", "encoder.ln_post."),
    (r"^decoder\.layer_norm\.", "decoder.ln."),
)


class OpenAIEngine:
    def __init__(self, model: str, folder: Path) -> None:
        self.name = f"{model} (openai-whisper)"
        self._model = _load(folder).to("cuda" if torch.cuda.is_available() else "cpu").eval()
        self._tokenizer = get_tokenizer(
            self._model.is_multilingual, num_languages=self._model.num_languages, language="en", task="transcribe"
        )

    def recognise(self, clips: Sequence[Samples]) -> list[list[Word]]:
        return [self._hear(clip) for clip in clips]

    def _hear(self, clip: Samples) -> list[Word]:
        model, duration_s = self._model, len(clip) / SAMPLE_RATE
        spectrogram = whisper.log_mel_spectrogram(whisper.pad_or_trim(clip), model.dims.n_mels, device=model.device)
        options = whisper.DecodingOptions(
            language="en", without_timestamps=True, sample_len=token_limit(duration_s), fp16=model.device.type == "cuda"
        )
        result = whisper.decode(model, spectrogram, options)
        tokens = tuple(token for token in result.tokens if token < self._tokenizer.eot)
        kept = Guess(tokens, result.avg_logprob, result.no_speech_prob, duration_s).heard_tokens
        frames = len(clip) // whisper.audio.HOP_LENGTH
        timings = find_alignment(model, self._tokenizer, list(kept), spectrogram, frames)
        # The library times pieces of words ("don", "'t"), and each token takes its piece's time.
        pieces = [timing for timing in timings for _ in timing.tokens]
        times_s = [float(piece.start) for piece in pieces] + [float(piece.end) for piece in pieces[-1:]]
        probabilities = [float(piece.probability) for piece in pieces]
        return timed_words(kept[: len(pieces)], times_s, probabilities, self._tokenizer.decode)


def _load(folder: Path) -> whisper.Whisper:
    config = json.loads((folder / "config.json").read_bytes())
    model = whisper.Whisper(
        whisper.ModelDimensions(
            n_mels=config["num_mel_bins"],
            n_audio_ctx=config["max_source_positions"],
            n_audio_state=config["d_model"],
            n_audio_head=config["encoder_attention_heads"],
            n_audio_layer=config["encoder_layers"],
            n_vocab=config["vocab_size"],
            n_text_ctx=config["max_target_positions"],
            n_text_state=config["d_model"],
            n_text_head=config["decoder_attention_heads"],
            n_text_layer=config["decoder_layers"],
        )
    )
    weights = {name: tensor for file in folder.glob("model*.safetensors") for name, tensor in load_file(file).items()}
    weights.pop("proj_out.weight", None)  # A second name for the token embedding.
    model.load_state_dict({_renamed(name): tensor for name, tensor in weights.items()})
    generation = folder / "generation_config.json"
    if generation.exists() and (heads := json.loads(generation.read_bytes()).get("alignment_heads")):
        chosen = torch.zeros(config["decoder_layers"], config["decoder_attention_heads"], dtype=torch.bool)
        chosen[tuple(zip(*heads, strict=True))] = True
        model.alignment_heads = chosen.to_sparse()
    return model


def _renamed(name: str) -> str:
    for pattern, replacement in RENAMES:
        name = re.sub(pattern, replacement, name)
    return name
