import json
from collections import Counter
from dataclasses import replace
from math import log, sqrt

import pytest

from scoring.features.content_models import ContentModel, bag_of, fingerprint
from scoring.prompt import Prompt

RATED = [(bag_of("bees"), 1), (bag_of("bees fly"), 2), (bag_of("honey"), 3), (bag_of("honey honey bees"), 4)]


def test_cva_is_the_tf_idf_cosine():
    bees, honey, fly, wasps = log(5 / 4), log(5 / 3), log(5 / 2), log(5 / 1)
    found = ContentModel.pooled(RATED).similarities(bag_of("Bees, honey, wasps!"))
    answer = sqrt(bees**2 + honey**2 + wasps**2)
    assert found["cva.sim_1"] == pytest.approx(bees / answer)
    assert found["cva.sim_2"] == pytest.approx(bees**2 / answer / sqrt(bees**2 + fly**2))
    assert found["cva.sim_4"] == pytest.approx((bees**2 + 2 * honey**2) / answer / sqrt(bees**2 + 4 * honey**2))


def test_pmi_is_the_mean_over_word_types():
    # "bees" and "honey" are each 3 of the 7 words, and "wasps" counts as nothing.
    found = ContentModel.pooled(RATED).similarities(bag_of("bees honey honey wasps"))
    assert found["pmi.sim_1"] == pytest.approx((log(5 / 3) + log(1 / 2)) / 3)
    assert found["pmi.sim_4"] == pytest.approx((log(8 / 9) + log(23 / 18)) / 3)


def test_an_answer_is_left_out_of_a_model_that_scores_it_even_after_storing():
    own = bag_of("bees make wax and honey")
    stored = json.dumps(ContentModel.pooled([*RATED, (own, 4), (own, 3)]).as_json())
    found = ContentModel.from_json(json.loads(stored)).similarities(own)
    assert found == pytest.approx(ContentModel.pooled(RATED).similarities(own))


def test_a_model_needs_five_answers_at_each_score():
    answers = [(Counter([f"word{n}", f"score{score}"]), score) for score in (0, 1, 2, 3, 4) for n in range(5)]
    assert ContentModel.pooled(answers[5:]).is_ready
    assert not ContentModel.pooled(answers[:-1]).is_ready


def test_a_prompt_is_known_by_its_materials_however_they_were_typed():
    prompt = Prompt("What's the plan?", ("A point.",), reading="One.\nTwo.")
    assert fingerprint(prompt) == fingerprint(Prompt("What’s  the plan?", ("Another.",), reading="One. Two."))
    assert fingerprint(prompt) != fingerprint(replace(prompt, reading="Three."))
