"""The names of the features, grouped as the paper's tables group them."""

from scoring.features.content_models import CVA, PMI
from scoring.features.overlap import COMBINATIONS

MATERIALS = ("listening", "reading", "sample")
PROFICIENCY = (
    "silences_150ms",
    "silences_495ms",
    "mean_chunk_length",
    "speaking_rate",
    "disfluencies",
    "acoustic_model_score",
    "phone_duration_difference",
    "stress_distance_deviation",
    "language_model_score",
)
DELIVERY_ESTIMATE = "delivery_estimate"
AUDIO = (*PROFICIENCY, DELIVERY_ESTIMATE)
COVERAGE = "key_point_coverage"

PROMPT_BASED_SETS = {
    **{
        name: tuple(f"{name}.{material}" for material in MATERIALS)
        for name in ("stimulus_cosine", "tokens_per_response", "types_per_response")
    },
    **{name: tuple(f"{name}.{label}" for label in COMBINATIONS) for name in ("unique_tokens", "unique_types")},
}
PROMPT_BASED = tuple(name for names in PROMPT_BASED_SETS.values() for name in names)
EVERY_FEATURE = (*PROMPT_BASED, *CVA, *PMI, *PROFICIENCY, COVERAGE, DELIVERY_ESTIMATE)

# What each row of Table 3 adds to the proficiency features. The last is not the paper's.
TABLE_3 = {
    "baseline": (),
    **PROMPT_BASED_SETS,
    "CVA": CVA,
    "PMI": PMI,
    "all prompt-based": PROMPT_BASED,
    "CVA and PMI": CVA + PMI,
    "all content": PROMPT_BASED + CVA + PMI,
    "all content, coverage and delivery": (*PROMPT_BASED, *CVA, *PMI, COVERAGE, DELIVERY_ESTIMATE),
}
COMPARISONS = (("all prompt-based", "CVA"), ("all content", "CVA and PMI"))  # Of the paper's footnote 6.


def _needing(material: str) -> frozenset[str]:
    endings = {material, *(label for label, holders in COMBINATIONS.items() if material in holders)}
    return frozenset(name for name in PROMPT_BASED if name.partition(".")[2] in endings)


# What an answer can lack, and the features that are lost with it.
OPTIONAL = {
    **{material: _needing(material) for material in MATERIALS},
    "rated answers": frozenset(CVA + PMI),
    "audio": frozenset(AUDIO),
    "delivery estimate": frozenset({DELIVERY_ESTIMATE}),
}
