import pytest
import torch

from scoring.errors import InputError
from scoring.keypoints import network as network_module
from scoring.keypoints.adapters import merge_adapters
from scoring.keypoints.encoder import Encoder, Passage, term_membership
from scoring.keypoints.network import Network
from scoring.keypoints.quantising import can_quantise, quantise
from scoring.keypoints.shared_pass import SharedPassEncoder
from scoring.keypoints.trained_detector import TrainedDetector
from scoring.keypoints.weights import Calibration, Design

POINTS = ("every student pays.", "the bikes will pile up at the bottom of the hill.", "he is late.")


@pytest.fixture(autouse=True)
def exact_arithmetic(monkeypatch):
    monkeypatch.setattr(network_module, "number_type", lambda: torch.float32)
    with torch.no_grad():
        yield


@pytest.fixture
def terms(answers):
    return tuple(answers[0].response.lower().split())


def test_our_attention_is_debertas_own(tiny_deberta, terms):
    """With one point, and the answer's private markers hidden, the shared pass is an ordinary sentence pair."""
    encoder = Network(Design(tiny_deberta)).encoder
    assert isinstance(encoder, SharedPassEncoder)
    passage = Passage(terms, POINTS[:1])
    layout = encoder._lay_out(passage)
    layout.mask[: layout.answer_length, [0, layout.answer_length - 1]] = -1e4
    encoder._lay_out = lambda _: layout
    [ours] = encoder([passage])
    [theirs] = Encoder(encoder.transformer, encoder.tokenizer)([passage])
    torch.testing.assert_close(ours.points, theirs.points, atol=1e-4, rtol=0)
    torch.testing.assert_close(ours.terms, theirs.terms, atol=1e-4, rtol=0)


@pytest.mark.parametrize("base", ["tiny_deberta", "tiny_bert"])
def test_neither_the_order_of_points_nor_the_rest_of_a_batch_matters(request, base, terms):
    network = Network(Design(request.getfixturevalue(base)))
    [alone] = network([Passage(terms, POINTS)])
    _, turned = network([Passage(terms[:9], POINTS[:1]), Passage(terms, POINTS[::-1])])
    assert alone.terms.shape == (len(POINTS), len(terms))
    torch.testing.assert_close(alone.verdicts, turned.verdicts.flip(0), atol=1e-4, rtol=0)
    torch.testing.assert_close(alone.terms, turned.terms.flip(0), atol=1e-4, rtol=0)


def test_merging_adapters_keeps_what_they_learned(tiny_deberta, terms):
    network, passages = Network(Design(tiny_deberta)), [Passage(terms, POINTS)]
    untrained = network(passages)[0].verdicts
    for name, value in network.learned().items():
        if name.endswith(".up"):
            value.normal_(std=0.1)
    trained = network(passages)[0].verdicts
    merge_adapters(network)
    assert not torch.allclose(untrained, trained, atol=1e-2)
    torch.testing.assert_close(network(passages)[0].verdicts, trained, atol=1e-4, rtol=0)


@pytest.mark.skipif(not can_quantise(), reason="needs an x86 processor with AVX2")
def test_eight_bits_stay_close_for_every_token_whatever_its_size():
    torch.manual_seed(0)
    layers = torch.nn.Sequential(torch.nn.Linear(256, 256))
    states = torch.randn(2, 3, 256) * torch.tensor([0.01, 1, 1000])[:, None]
    exact = layers(states)
    quantise(layers)
    errors = (layers(states) - exact).norm(dim=-1) / exact.norm(dim=-1)
    assert errors.min() > 0 and errors.max() < 0.02


@pytest.mark.skipif(not can_quantise(), reason="needs an x86 processor with AVX2")
def test_an_outlier_does_not_drown_the_other_inputs_of_a_narrowing_layer():
    torch.manual_seed(0)
    layers = torch.nn.Sequential(torch.nn.Linear(1024, 256))
    states = torch.randn(3, 1024)
    states[:, 0] = 60
    exact = layers(states)
    quantise(layers)
    assert 0 < (layers(states) - exact).norm() / exact.norm() < 0.02


def test_tokens_belong_to_the_term_that_they_end_in():
    assert term_membership(("ab", "c", "de"), torch.tensor([1, 2, 4, 7])).tolist() == [
        [1, 1, 0, 0],
        [0, 0, 1, 0],
        [0, 0, 0, 1],
    ]


@pytest.mark.parametrize("base", ["tiny_deberta", "tiny_bert"])
@pytest.mark.parametrize("words", [[], ["um"], ["..."], ["[SEP]", "\u200b", "你好", "🙂"], ["bikes."] * 900])
def test_any_answer_gets_a_finding_for_every_point(request, base, words):
    detector = TrainedDetector("tiny", Network(Design(request.getfixturevalue(base))), Calibration())
    findings = detector.detect("", words, ["bikes " * 300, "?"])
    assert len(findings) == 2
    assert all(0 <= finding.quality <= 1 for finding in findings)
    assert all(0 <= start < end <= len(words) for finding in findings for start, end in finding.spans)


def test_very_long_points_are_split_between_passes_and_come_back_in_order(tiny_deberta, terms):
    detector = TrainedDetector("tiny", Network(Design(tiny_deberta)), Calibration())
    points, passes = [f"{term} " * 90 for term in sorted(set(terms))[:12]], []
    detector.network.register_forward_pre_hook(lambda _, arguments: passes.append(arguments))
    findings = detector.detect("", terms, points)
    assert len(passes) > 1 and len(set(findings)) == len(points)
    assert detector.detect("", terms, points[::-1]) == findings[::-1]


def test_weights_for_another_base_are_refused(untrained_weights, tiny_bert):
    with pytest.raises(InputError, match="do not fit"):
        Network(Design(tiny_bert)).load_learned(untrained_weights.tensors)


def test_damaged_weights_are_refused(untrained_weights):
    untrained_weights.tensors.write_bytes(untrained_weights.tensors.read_bytes()[:500])
    with pytest.raises(InputError, match="damaged"):
        TrainedDetector.load(untrained_weights)
