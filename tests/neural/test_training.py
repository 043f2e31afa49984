import json
from dataclasses import replace

import pytest
import torch

from mtqe import DataError, load
from mtqe.neural import Label, TrainingOptions, hter, info, train
from mtqe.neural.progress import Progress
from mtqe.neural.training import parallel, trainer

PAPER = TrainingOptions(
    preset="paper", vocabulary_size=150, embedding_size=10, hidden_size=8, estimator_size=4,
    parallel_epochs=2, frozen_epochs=2, epochs=2, batch_tokens=1000,
)  # fmt: skip


class Watcher(Progress):
    """Stops the run, as Ctrl-C would, after so many steps."""

    def __init__(self, stop_after=float("inf")):
        self.steps, self.stop_after, self.said = 0, stop_after, []

    def advance(self, steps=1):
        self.steps += 1
        if self.steps > self.stop_after:
            raise KeyboardInterrupt

    def say(self, message):
        self.said.append(message)


@pytest.fixture
def run(examples, tmp_path):
    def run(name, options=PAPER, data=examples / "post-edits.tsv", dev=None, **settings):
        return train(data, dev, tmp_path / name, options, threads=1, **settings)

    return run


@pytest.fixture
def tuning(tiny_model):
    return TrainingOptions(start=str(tiny_model / "member-2"), epochs=3, batch_tokens=500)


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


def test_bare_train_fine_tunes_the_embedded_model(
    mtqe, post_edits, lines_file, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    for suffix, side in zip(("src", "mt", "pe"), post_edits, strict=True):
        lines_file(f"train.{suffix}", side[12:])
        lines_file(f"dev.{suffix}", side[:12])
    report = json.loads(mtqe("neural", "train", "--format", "json").stdout)
    assert (report["training_segments"], report["after"]["segments"]) == (36, 12)
    evaluated = json.loads(
        mtqe(
            "neural", "evaluate", "dev", "-m", "embedded", "-m", "model", "--format", "json"
        ).stdout
    )
    reported = [report[moment]["rmse"] for moment in ("before", "after")]
    assert [one["rmse"] for one in evaluated["results"]] == pytest.approx(reported, abs=1e-5)
    assert "--overwrite" in mtqe("neural", "train", exit_code=1).stderr
    assert not (tmp_path / "model.training").exists()


def test_the_paper_network_learns_a_signal(run, lines_file, post_edits):
    rows = [
        f"{source}\t{translation}{' xxx' * flaw}\t{0.1 + 0.7 * flaw}"
        for source, translation in zip(*post_edits[:2], strict=True)
        for flaw in (0, 1)
    ]
    data = lines_file("data.tsv", ["src\tmt\thter", *rows])
    report = run("model", replace(PAPER, epochs=8, learning_rate=0.03), data)
    assert report.before is None and report.after.pearson.value > 0.9


def test_the_seed_decides_the_result(run, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        run(name, replace(PAPER, seed=seed))
    assert weights(tmp_path / "a") == weights(tmp_path / "b") != weights(tmp_path / "c")


@pytest.mark.parametrize("kind", ["paper", "tuning"])
def test_a_run_stopped_again_and_again_ends_the_same(run, tmp_path, monkeypatch, tuning, kind):
    options, whole = PAPER if kind == "paper" else tuning, Watcher()
    run("whole", options, progress=whole)
    monkeypatch.setattr(trainer, "_CHECKPOINT_SECONDS", -1)
    monkeypatch.setattr(trainer, "_CHECKPOINT_COST", 0)
    stops = 0
    while not (tmp_path / "resumed").exists():
        assert stops < whole.steps, "the runs make no headway"
        try:
            run("resumed", options, progress=Watcher(stop_after=8))
        except KeyboardInterrupt:
            stops += 1
    assert stops > 1 and weights(tmp_path / "resumed") == weights(tmp_path / "whole")


def test_an_unfinished_run_is_not_mixed_up_with_another(run):
    with pytest.raises(KeyboardInterrupt):
        run("model", progress=Watcher(stop_after=8))
    with pytest.raises(DataError, match="unfinished run"):
        run("model", replace(PAPER, seed=2))
    assert run("model", replace(PAPER, seed=2), overwrite=True).after.segments == 12


def test_a_run_is_not_resumed_on_changed_parallel_text(run, lines_file):
    options = replace(PAPER, parallel=(str(lines_file("corpus", ["a\tb"] * 5)),))
    with pytest.raises(KeyboardInterrupt):
        run("model", options, progress=Watcher(stop_after=8))
    lines_file("corpus", ["b\ta"] * 5)
    with pytest.raises(DataError, match="unfinished run"):
        run("model", options)


def test_overwrite_replaces_a_model_and_nothing_else(run, tmp_path, tuning):
    run("model", tuning)
    (tmp_path / "model/notes.txt").write_text("mine")
    for name in ("model", "."):
        with pytest.raises(DataError):
            run(name, tuning, overwrite=True)
    assert (tmp_path / "model/notes.txt").read_text() == "mine"


def test_the_frozen_ablation_leaves_the_predictor_alone(run, tmp_path, tuning):
    run("model", replace(tuning, frozen_predictor=True, sigmoid=True))
    start, end = (load(path).members[0].network for path in (tuning.start, tmp_path / "model"))
    torch.testing.assert_close(start.predictor.state_dict(), end.predictor.state_dict())
    assert end.config.estimator.output == "sigmoid"


def test_training_stops_early_and_keeps_the_best_weights(run, tuning):
    watcher = Watcher()
    report = run(
        "model", replace(tuning, epochs=50, patience=2, learning_rate=30), progress=watcher
    )
    assert sum("dev loss" in line for line in watcher.said) == 2
    assert report.after.rmse.value == pytest.approx(report.before.rmse.value)


def test_divergence_is_an_error_and_writes_no_model(run, tmp_path, tuning):
    with pytest.raises(DataError, match="diverged"):
        run("model", replace(tuning, learning_rate=1e30))
    assert not (tmp_path / "model").exists()


def test_the_six_members_share_stage_1(run, tmp_path):
    watcher = Watcher()
    run(
        "six",
        replace(PAPER, ensemble=True, parallel_epochs=1, frozen_epochs=1, epochs=1),
        progress=watcher,
    )
    members = info(tmp_path / "six")["members"].values()
    sizes = [(one["predictor"]["embedding_size"], one["estimator"]["size"]) for one in members]
    assert sizes == [(embedding, size) for embedding in (10, 14) for size in (4, 6, 8)]
    assert sum(line.startswith("stage 1") for line in watcher.said) == 2


def test_a_model_keeps_the_scale_and_direction_of_its_labels(run, tmp_path, lines_file, post_edits):
    labels = [round(100 - 100 * rate) for rate in hter(*post_edits[1:])]
    rows = ["\t".join(map(str, row)) for row in zip(*post_edits[:2], labels, strict=True)]
    run(
        "model",
        TrainingOptions(label=Label("da"), epochs=1),
        lines_file("da.tsv", ["src\tmt\tda", *rows]),
    )
    source = post_edits[0][0]
    good, copied, empty = load(tmp_path / "model").score(
        [source] * 3, [post_edits[2][0], source, ""]
    )
    assert 100 >= good > 50 > copied >= empty == 0


def test_dev_segments_that_are_trained_on_do_not_count(run, examples, tuning):
    report = run("model", tuning, dev=examples / "post-edits.tsv")
    assert report.training_segments + report.after.segments == 48


def test_constant_labels_are_refused(run, lines_file):
    with pytest.raises(DataError, match="nothing to learn"):
        run(
            "model", data=lines_file("a.csv", ["src,mt,hter", *(f"s{n},t{n},0" for n in range(30))])
        )


def test_parallel_text_is_dealt_into_shards_whole(tmp_path, lines_file, monkeypatch):
    monkeypatch.setattr(parallel, "_SHARD_PAIRS", 20)
    numbers = range(250)
    table = lines_file("a.tsv", ["src\ttgt", *(f"s{n}\tt{n}" for n in numbers[:100])])
    files = (lines_file(side, [f"{side}{n}" for n in numbers[100:]]) for side in "st")
    pairs = parallel.read_pairs([str(table), ",".join(map(str, files))], "utf-8")
    shards = parallel.Shards.deal(tmp_path / "shards", pairs, 1, moses=False)
    dealt = [one for number in (None, *range(shards.count)) for one in shards.segments(number)]
    assert sorted((one.source, one.translation) for one in dealt) == sorted(
        (f"s{n}", f"t{n}") for n in numbers
    )


def test_fine_tuning_on_enough_text_first_reads_it(run, monkeypatch):
    monkeypatch.setattr("mtqe.neural.training.stages._ENOUGH_TO_READ", 30)
    watcher = Watcher()
    run("model", TrainingOptions(epochs=1), progress=watcher)
    losses = [float(line.split()[-1]) for line in watcher.said if line.startswith("reading the t")]
    assert len(losses) == 3 and losses[-1] != losses[0]
    assert any(line.startswith("stage 3") for line in watcher.said)
