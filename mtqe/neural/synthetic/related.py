"""Words that fit where another stands, and mean something else: Paris and London, quickly and
slowly. They come from the embedded model's table, so every one of its languages has them."""

from functools import cache

import regex
import torch
from torch import Tensor
from torch.nn import functional

from ..model_files import read_members
from ..predictors.table import TablePredictor, unpack_table
from ..segments import UNSPACED
from ..shipped import EMBEDDED_FOLDER

# Synonyms and translations mostly have a higher cosine of meaning than this.
_SAME_MEANING = 0.5
_ALIKE_IN_FORM, _KEPT = 40, 8
_WHOLE_WORD = regex.compile(rf"▁(\p{{L}}[\p{{L}}\p{{M}}]{{2,}})|([{UNSPACED}]{{2,}})")


@cache
def related_words(word: str) -> tuple[str, ...]:
    """There are none for a word that takes several subwords."""
    words, rows, meanings, forms = _table()
    if word not in rows:
        return ()
    alike, near = (forms @ forms[rows[word]]).topk(_ALIKE_IN_FORM)
    meaning = meanings[near] @ meanings[rows[word]]
    order = (alike + meaning / 2).argsort(descending=True)
    found = (words[row] for row in near[order][meaning[order] < _SAME_MEANING].tolist())
    return tuple(other for other in found if other[:4].lower() != word[:4].lower())[:_KEPT]


@cache
def _table() -> tuple[list[str], dict[str, int], Tensor, Tensor]:
    ((member, _),) = read_members(EMBEDDED_FOLDER)
    predictor = member.network.predictor
    assert isinstance(predictor, TablePredictor)
    matches = enumerate(map(_WHOLE_WORD.fullmatch, member.vocabulary.pieces()))
    found = {match[1] or match[2]: number for number, match in matches if match}
    rows = unpack_table(predictor.table[[*found.values()]])
    meanings, forms = map(
        functional.normalize, torch.tensor_split(rows, [predictor.meaning_size], 1)
    )
    return [*found], {word: row for row, word in enumerate(found)}, meanings, forms
