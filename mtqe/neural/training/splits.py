"""The training and dev data of a run, kept apart."""

import random
from dataclasses import replace

from ...errors import DataError
from ..labelled import MIN_SEGMENTS, Labelled
from ..languages import languages_of_both, pair_of
from ..progress import Progress

_MOST_SET_ASIDE = 1000


def split(
    data: Labelled, dev: Labelled | None, seed: int, progress: Progress
) -> tuple[Labelled, Labelled]:
    """Dev loses what it shares with the training data. If little is left, some is set aside."""
    if len(data.segments) < MIN_SEGMENTS:
        raise DataError(
            f"there are {len(data.segments)} segments, and training needs at least {MIN_SEGMENTS}",
            "A few hundred give a real gain.",
            file=data.name,
        )
    if dev is not None:
        _refuse_opposite_directions(data, dev)
        seen = set(zip(data.sources, data.translations, strict=True))
        pairs = zip(dev.sources, dev.translations, strict=True)
        fresh = [row for row, pair in enumerate(pairs) if pair not in seen]
        if shared := len(dev.segments) - len(fresh):
            progress.say(
                f"{shared} dev segments are in the training data too, and are left out of dev"
            )
        if len(fresh) >= min(len(dev.segments), MIN_SEGMENTS):
            return data, _on_scale_of(data, dev.subset(fresh))
    return _set_aside(data, seed, progress)


def _refuse_opposite_directions(data: Labelled, dev: Labelled) -> None:
    """Training data that has both directions may be checked on either."""
    source, _, target = (pair_of(dev.sources, dev.translations) or "").partition("-")
    if source == target:
        return
    sources, targets = languages_of_both(data.sources, data.translations)
    if source in targets and target in sources and not (source in sources and target in targets):
        raise DataError(
            f"it is {source} to {target} and {data.name} is {target} to {source},"
            " so src and mt seem swapped in one of them",
            "Swap them back.",
            file=dev.name,
        )


def _on_scale_of(data: Labelled, dev: Labelled) -> Labelled:
    badness = data.scale.badness(dev.values).tolist()
    segments = [replace(one, badness=(b,)) for one, b in zip(dev.segments, badness, strict=True)]
    return replace(dev, segments=segments, scale=data.scale)


def _set_aside(data: Labelled, seed: int, progress: Progress) -> tuple[Labelled, Labelled]:
    """Translations of one source stay on one side."""
    sources = data.sources
    distinct = list(dict.fromkeys(sources))
    if len(distinct) < 2:
        raise DataError(
            "every segment has the same source", "Give dev data with --dev.", file=data.name
        )
    count = min(_MOST_SET_ASIDE, max(len(distinct) // 10, min(len(distinct) // 4, 50), 1))
    aside = set(random.Random(seed).sample(distinct, count))
    dev = data.subset([row for row, source in enumerate(sources) if source in aside])
    progress.say(f"{len(dev.segments)} segments are set aside as dev data")
    return data.subset([row for row, source in enumerate(sources) if source not in aside]), dev
