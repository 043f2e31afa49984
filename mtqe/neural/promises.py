"""The threshold at which segments may skip post-editing, from a labelled sample."""

from dataclasses import dataclass

import numpy as np

from ..errors import UsageError
from ..stats.risk import CONFIDENCE, fewest_accepted, safe_threshold
from .labelled import Labelled
from .model import Model
from .progress import SILENT, Progress
from .scale import HTER, STEPS
from .segments import word_count

_USUAL_HTER_LIMIT = 0.3


@dataclass(frozen=True)
class Promise:
    """With `confidence`, at most `tolerance` of what passes `threshold` is worse than `limit`.

    `threshold` is None if the sample proves that of no threshold; `reason` then says why.
    The other figures are those of the sample. `words_saved` is a share of its source words.
    """

    limit: float
    tolerance: float
    confidence: float
    sample: int
    threshold: float | None = None
    passed: int = 0
    failures: int = 0
    words_saved: float = 0.0
    reason: str = ""


def find_threshold(
    model: Model,
    sample: Labelled,
    limit: float | None = None,
    tolerance: float = 0.05,
    progress: Progress = SILENT,
) -> Promise:
    """`sample` is drawn at random from the text to come, and the model has not trained on it.

    `limit` is on the scale of its labels, and may be left out for an HTER of 0.3.
    """
    if not 0 < tolerance < 1:
        raise UsageError("the tolerance is a share between 0 and 1, such as 0.05 for 5%")
    if limit is None and sample.scale != HTER:
        raise UsageError(f"say with --limit which {sample.scale.name} is still good enough")
    limit = _USUAL_HTER_LIMIT if limit is None else limit
    sample.scale.check(limit, "the limit")
    fails = sample.scale.steps(sample.values) > sample.scale.steps(np.array(limit))
    scores = model.estimates(sample.sources, sample.translations, progress=progress).scores
    steps, promise = model.scale.steps(scores), (limit, tolerance, CONFIDENCE, len(scores))
    found = safe_threshold(steps.astype(float), fails, tolerance)
    if found is None:
        needed = fewest_accepted(tolerance)
        reason = f"proving it takes at least {needed} segments, and the sample has {len(scores)}"
        if len(scores) >= needed:
            best = max(needed, len(scores) // 20)
            failing = fails[np.argsort(steps, kind="stable")[:best]].mean()
            reason = f"of the {best} best-scored segments, {failing:.1%} are past the limit"
            if failing <= tolerance:
                reason += ", and it takes a larger sample to prove that this is no luck"
        return Promise(*promise, reason=reason)
    words = np.array([word_count(source) for source in sample.sources])
    saved = float(words[steps <= found.threshold].sum() / max(1, words.sum()))
    threshold = float(model.scale.values(np.array(found.threshold / STEPS)))
    return Promise(*promise, threshold, found.accepted, found.failures, saved)
