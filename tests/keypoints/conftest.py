"""Tiny models of the real architectures, so that training can be tested in seconds."""

import re
from pathlib import Path

import pytest
import torch
import transformers

from scoring.keypoints.formats import read_answers, write_answers
from scoring.keypoints.network import Network
from scoring.keypoints.training.recipe import CORPUS_SHARES
from scoring.keypoints.weights import Design, Weights, school_folder

CORPUS = Path(__file__).parents[2] / "corpus"
TINY = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 64}


@pytest.fixture(autouse=True)
def own_data_dir(tmp_path, monkeypatch):
    monkeypatch.setenv("RECOUNT_DATA_DIR", str(tmp_path / "data"))


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="session")
def corpus():
    return CORPUS


@pytest.fixture(scope="session")
def answers():
    """Ten answers to each of four prompts."""
    return read_answers(CORPUS / "train.jsonl")[:40]


@pytest.fixture(scope="session")
def small_corpus(tmp_path_factory, answers):
    folder = tmp_path_factory.mktemp("corpus")
    for name in (name for names in CORPUS_SHARES for name in names):
        write_answers(folder / f"{name}.jsonl", answers[:12])
    write_answers(folder / "calibration.jsonl", answers[-4:])
    (folder / "rewordings.jsonl").touch()
    return folder


@pytest.fixture(scope="session")
def tokenizer(answers):
    texts = [text for answer in answers for text in (answer.response, *(point.text for point in answer.key_points))]
    words = sorted(set(re.findall(r"\w+|\S", " ".join(texts).lower())))
    tokens = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]", *words]
    return transformers.BertTokenizer(vocab={token: index for index, token in enumerate(tokens)})


@pytest.fixture(scope="session")
def tiny_deberta(tmp_path_factory, tokenizer):
    config = transformers.DebertaV2Config(
        **TINY,
        vocab_size=len(tokenizer),
        pooler_hidden_size=TINY["hidden_size"],
        initializer_range=0.2,
        relative_attention=True,
        position_buckets=64,
        position_biased_input=False,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
        norm_rel_ebd="layer_norm",
        id2label={0: "entailment", 1: "neutral", 2: "contradiction"},
        label2id={"entailment": 0, "neutral": 1, "contradiction": 2},
    )
    return _saved(
        transformers.DebertaV2ForSequenceClassification, config, tokenizer, tmp_path_factory.mktemp("deberta")
    )


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory, tokenizer):
    config = transformers.BertConfig(**TINY, vocab_size=len(tokenizer))
    return _saved(transformers.BertForMaskedLM, config, tokenizer, tmp_path_factory.mktemp("bert"))


@pytest.fixture
def untrained_weights(own_data_dir, tiny_deberta):
    """Active in this test's data directory."""
    weights = Weights(school_folder(), Design(tiny_deberta))
    torch.manual_seed(0)
    Network(weights.design).save(weights)
    return weights


def _saved(model_class, config, tokenizer, folder):
    torch.manual_seed(0)
    model_class(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
