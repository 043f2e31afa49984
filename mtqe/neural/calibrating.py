"""Measuring a model on labelled data that it has not seen. No weight changes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..errors import DataError, UsageError
from ..io.atomic import atomic_folder
from ..io.lines import FilePath
from ..stats.conformal import MIN_SAMPLE, IntervalRule
from .calibration import Calibration, Coverage
from .estimates import Estimates
from .labelled import Labelled
from .languages import pair_of
from .model import Model
from .model_files import annotate, check_writable, copy_model, find_model, read_manifest
from .progress import SILENT, Progress
from .segments import Segment
from .words import Risks, word_mccs


def best_word_threshold(segments: Sequence[Segment], risks: Sequence[Risks] | None) -> float | None:
    """The risk above which marking a word gives the highest MCC, if there are tags to go by."""
    if risks is None:
        return None
    thresholds = [percent / 100 for percent in range(10, 80, 2)]
    mccs = word_mccs(segments, risks, thresholds)
    return None if np.isnan(mccs).all() else thresholds[int(np.nanargmax(mccs))]


def measured(model: Model, data: Labelled, estimates: Estimates) -> Calibration:
    """What `data` says of the model. What it cannot say is kept from the model's calibration."""
    scores = model.scale.badness(estimates.scores)
    truth = model.scale.badness(model.scale.converted(data.values, data.scale)).clip(0, 1)
    # A model that is tied to its languages refuses others, so its coverage needs no pair.
    tied, old = any(member.reach.sources for member in model.members), model.calibration
    pair = None if tied else pair_of(data.sources, data.translations)
    description = f"{len(truth):,} segments of {Path(data.name).name}"
    coverages = list(old.coverages if old and pair else ())  # the first that fits a pair is used
    if len(truth) >= MIN_SAMPLE:
        new = Coverage((pair,) if pair else (), description, IntervalRule.fit(scores, truth))
        coverages = [new, *(one for one in coverages if one.pairs != new.pairs)]
    # Were all of its error on segments to fall one way, an engine's mean would be this far off.
    bound = float(np.abs(scores - truth).mean()), f"its mean absolute error on {description}"
    engine_error = (old.engine_error, old.engine_data) if old else bound
    threshold = best_word_threshold(data.segments, estimates.risks) or model.word_threshold
    return Calibration(model.scale.name, tuple(coverages), *engine_error, threshold)


def calibrate(
    model: Model,
    data: Labelled,
    output: FilePath,
    *,
    overwrite: bool = False,
    progress: Progress = SILENT,
) -> Calibration:
    """Write a copy of `model` whose intervals and word marks are fitted to `data`."""
    check_writable(output, overwrite)
    model = model.predicting(data.scale.name)
    if not model.scale.measures_the_same(data.scale):
        raise UsageError(
            f"the model predicts {model.scale}, and the data has {data.scale}", "Use --label."
        )
    if len(data.segments) < MIN_SAMPLE:
        raise DataError(
            f"there are {len(data.segments)} segments, and calibrating needs at least {MIN_SAMPLE}",
            "A few hundred give steady intervals.",
            file=data.name,
        )
    estimates = model.estimates(
        data.sources, data.translations, words=model.tags_words, progress=progress
    )
    calibration, source = measured(model, data, estimates), find_model(model.name)
    manifest, _ = read_manifest(source)
    others = (one for one in manifest.calibrations if one.label != calibration.label)
    with atomic_folder(output, overwrite=overwrite) as folder:
        copy_model(source, folder)
        annotate(folder, (calibration, *others), manifest.card)
    return calibration
