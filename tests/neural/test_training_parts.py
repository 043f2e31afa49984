import random

import numpy as np
import pytest
import torch

from mtqe import load
from mtqe.neural.batches import encode_contrasts
from mtqe.neural.hardware import tuned_for_training
from mtqe.neural.model_files import find_model, read_members
from mtqe.neural.predictors.base import tanh
from mtqe.neural.progress import SILENT
from mtqe.neural.recipes.teaching import taught
from mtqe.neural.segments import Segment
from mtqe.neural.synthetic import contrast_pairs
from mtqe.neural.training.dropout import ByteDropout
from mtqe.neural.training.losses import Losses, batch_loss
from mtqe.neural.training.vector_cache import VectorCache


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("rate", [0.001, 0.1, 0.5, 0.999])
def test_byte_dropout_drops_its_share_and_keeps_the_mean(rate, dtype):
    torch.manual_seed(0)
    ones, dropout = torch.ones(997, 501, dtype=dtype), ByteDropout(rate)
    thinned = dropout(ones)
    assert thinned.dtype == dtype
    assert float((thinned == 0).float().mean()) == pytest.approx(rate, abs=0.005)
    assert float(thinned.float().mean()) == pytest.approx(1, abs=0.1 if rate > 0.9 else 0.01)
    assert dropout.eval()(ones).equal(ones)


def test_tanh_is_torchs():
    values = torch.linspace(-60, 60, 10_001)
    torch.testing.assert_close(tanh(values), values.tanh(), atol=3e-7, rtol=0)


def test_training_leaves_the_precision_of_products_as_it_was():
    before = torch.backends.mkldnn.matmul.fp32_precision
    with pytest.raises(KeyboardInterrupt), tuned_for_training():
        raise KeyboardInterrupt
    assert torch.backends.mkldnn.matmul.fp32_precision == before != "bf16"


def test_cached_vectors_give_the_loss_of_fresh_ones(post_edits, tmp_path):
    ((member, _),) = read_members(find_model("embedded"))
    segments = [Segment(a, b, (0.1, 0.1), ()) for a, _, b in zip(*post_edits, strict=True)]
    pairs = contrast_pairs(segments, 40, random.Random(0))
    examples = member.examples(segments) + encode_contrasts(member.vocabulary, pairs)
    network, cpu = member.network.eval(), torch.device("cpu")
    cache = VectorCache(tmp_path / "vectors", network.predictor, examples)
    rows = np.random.default_rng(0).permutation(len(examples))[:50]
    cache.fill(rows, cpu, SILENT)
    chosen, losses = [examples[row] for row in rows], Losses(squared_error=1, tags=1, order=1)
    with torch.no_grad():
        cached = batch_loss(network, losses, chosen, cache.prediction(rows, cpu))
        torch.testing.assert_close(cached, batch_loss(network, losses, chosen), atol=1e-3, rtol=0)


def test_a_lesson_lies_between_the_label_and_the_teachers_score(tmp_path):
    texts = "The cat sleeps on the sofa.", "Der Hund schläft auf dem Sofa."
    teacher = load()
    segments = [Segment(*texts), Segment(*texts, (1.0, 1.0), ((4, 8),))]
    unlabelled, labelled = taught(
        teacher.members[0].vocabulary, segments, tmp_path / "c", "embedded"
    )
    (score,) = teacher.score(texts[:1], texts[1:])
    assert unlabelled.badness[0] == pytest.approx(score, abs=1e-4)
    assert labelled.badness[0] == pytest.approx(0.6 * score + 0.4, abs=1e-4)
    assert labelled.tags - 0.6 * unlabelled.tags == pytest.approx([0, 0.4, *[0] * 8], abs=1e-4)
