"""Distillation: what the accurate model thinks of each segment and subword, and more MT for it."""

import json
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import numpy.typing as npt
import torch

from ...io.atomic import write_file
from ..batches import Example, encode
from ..hardware import choose_device, has_fast_bf16, prepare_for_scoring
from ..member import Member
from ..model_files import find_model, read_members
from ..predictors import hub
from ..segments import Segment
from ..vocabulary import Vocabulary

_ENGINE = ("google-t5/t5-small", "df1b051c49625cf57a3d0d8d3863ed4d13564fe4")
_ENGINE_TASKS = ("translate English to French: ", "translate English to Romanian: ")
_ENGINE_BATCH = 100
_TEACHERS_SHARE = 0.6


def taught(
    vocabulary: Vocabulary, segments: Sequence[Segment], cache: Path, teacher: str = "accurate"
) -> list[Example]:
    """The segments with labels between the teacher's and their own, where they have any."""
    if not cache.exists():
        write_file(cache, json.dumps(_opinions(teacher, vocabulary, segments)))
    opinions = json.loads(cache.read_text("ascii"))
    return [
        replace(
            example,
            badness=tuple(_blend(example.badness or np.nan, badness).tolist()),
            tags=_blend(example.tags, tags),
        )
        for example, (badness, tags) in zip(encode(vocabulary, segments), opinions, strict=True)
    ]


def _blend(own: npt.ArrayLike, teachers: list[float]) -> npt.NDArray[np.float32]:
    known = np.where(np.isnan(np.asarray(own)), teachers, own)
    return np.asarray(known + _TEACHERS_SHARE * (teachers - known), np.float32)


@lru_cache(maxsize=1)
def _teacher(model: str) -> Member:
    ((teacher, _),), device = read_members(find_model(model)), choose_device()
    prepare_for_scoring(teacher.network, device, "bf16" if has_fast_bf16(device) else "fp32")
    return teacher


def _opinions(
    model: str, vocabulary: Vocabulary, segments: Sequence[Segment]
) -> list[tuple[list[float], list[float]]]:
    sources, translations = [s.source for s in segments], [s.translation for s in segments]
    badness, risks = _teacher(model).predict(sources, translations, words=True)
    subwords = vocabulary.target_spans(translations)
    return [
        (scores, [*(float(risk[start:end].max(initial=0)) for start, end in spans), 0.0])
        for scores, risk, spans in zip(badness.tolist(), risks or (), subwords or (), strict=True)
    ]


def engine_output(english: Sequence[str], count: int, cache: Path) -> list[Segment]:
    """Real machine translations in two directions that have no labels."""
    if not cache.exists():
        sources = sorted(random.Random(0).sample(english, count), key=len)
        write_file(cache, json.dumps([*zip(sources, _translated(sources), strict=True)]))
    return [Segment(*pair) for pair in json.loads(cache.read_text("ascii"))]


@torch.no_grad()
def _translated(sources: Sequence[str]) -> list[str]:
    folder, _ = hub.locate(*_ENGINE)
    tokeniser = hub.read_tokeniser(folder)
    engine = hub.read_network(folder, hub.read_settings(folder))
    translations = []
    for number, start in enumerate(range(0, len(sources), _ENGINE_BATCH)):
        task = _ENGINE_TASKS[number % len(_ENGINE_TASKS)]
        texts = [task + source for source in sources[start : start + _ENGINE_BATCH]]
        inputs = tokeniser(texts, padding=True, return_tensors="pt")
        ids = engine.generate(**inputs, max_new_tokens=2 * inputs["input_ids"].shape[1])
        translations += tokeniser.batch_decode(ids, skip_special_tokens=True)
    return translations
