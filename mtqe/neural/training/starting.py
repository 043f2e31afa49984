"""The network that training starts from: a trained model, the paper's, or a pretrained one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from ...errors import UsageError
from ...io.atomic import write_file
from ..batches import Batch, by_length
from ..config import EstimatorConfig, NetworkConfig, PaperConfig
from ..labelled import Labelled
from ..languages import Reach, languages_of_both, vocabulary_scripts
from ..member import Member
from ..model_files import find_model, read_manifest, read_members
from ..network import Unqe
from ..segments import Segment
from ..shipped import EMBEDDED
from ..vocabulary import VOCABULARY_FILE, Subwords
from .options import TrainingOptions
from .parallel import Shards

PAPER_ESTIMATOR_SIZE = 100
PRETRAINED_ESTIMATOR = EstimatorConfig("pooled", 256, input_dropout=0.25)
_VOCABULARY_SHARDS = 4
_STANDARDISING_SEGMENTS = 200


def starting_member(
    options: TrainingOptions, data: Labelled, shards: Shards | None, work: Path
) -> tuple[Member, bool]:
    """The member, and whether its estimator is new."""
    torch.manual_seed(options.seed)
    languages = languages_of_both(data.sources, data.translations)
    if options.preset:
        member, is_new = _paper(options, data, shards, work), True
    elif options.predictor:
        member, is_new = _pretrained(options, options.predictor, data, languages), True
    else:
        member, is_new = _trained(options, data)
    reach = Reach(
        member.reach.scripts or vocabulary_scripts(member.vocabulary.pieces()), *languages
    )
    return replace(member, reach=reach), is_new


def origin(options: TrainingOptions) -> str:
    """What identifies the weights that training starts from."""
    if options.preset:
        return options.preset
    if options.predictor:
        from ..predictors.hub import locate

        return locate(options.predictor)[1]
    return read_manifest(find_model(options.start or EMBEDDED))[1]


def _estimator(options: TrainingOptions, default: EstimatorConfig) -> EstimatorConfig:
    output = "sigmoid" if options.sigmoid else default.output
    size = options.estimator_size or default.size
    halves = size % 2 if default.kind == "pooled" else 0  # half for each direction
    return replace(default, size=size + halves, output=output)


def _trained(options: TrainingOptions, data: Labelled) -> tuple[Member, bool]:
    (start, _), *others = read_members(find_model(options.start or EMBEDDED))
    if others:
        raise UsageError("an ensemble cannot be trained further", "Train each of its members.")
    config = start.network.config
    estimator = _estimator(options, config.estimator)
    network = Unqe(NetworkConfig(config.predictor, estimator), start.network.predictor)
    if estimator == config.estimator:
        names = [scale.name for scale in start.scales]
        head = names.index(data.scale.name) if data.scale.name in names else 0
        state = start.network.estimator.state_dict()
        state |= {name: state[name][head : head + 1] for name in state if name.startswith("W_qe")}
        network.estimator.load_state_dict(state)
    return Member(
        start.vocabulary, network, (data.scale,), start.reach
    ), estimator != config.estimator


def _paper(options: TrainingOptions, data: Labelled, shards: Shards | None, work: Path) -> Member:
    default, path = PaperConfig(), work / VOCABULARY_FILE
    if not path.exists():
        segments = list(data.segments)
        for number in range(min(shards.count if shards else 0, _VOCABULARY_SHARDS)):
            segments += shards.segments(number, tokenised=False) if shards else []
        learnt = Subwords.learn(
            (text for segment in segments for text in (segment.source, segment.translation)),
            options.vocabulary_size or default.vocabulary_size,
            lowercase=options.lowercase,
        )
        write_file(path, learnt.file_content())
    vocabulary = Subwords.read(path)
    predictor = PaperConfig(
        len(vocabulary),
        options.embedding_size or default.embedding_size,
        options.hidden_size or default.hidden_size,
    )
    estimator = _estimator(options, EstimatorConfig("last", PAPER_ESTIMATOR_SIZE))
    return Member(vocabulary, Unqe(NetworkConfig(predictor, estimator)), (data.scale,), Reach(()))


def _pretrained(
    options: TrainingOptions, name: str, data: Labelled, languages: Sequence[tuple[str, ...]]
) -> Member:
    from ..predictors.pretrained import describe_pretrained, load_pretrained

    source, target = (side[0] if side else "" for side in languages)
    trained_layers = 0 if options.frozen_predictor else options.train_layers
    config = describe_pretrained(
        name,
        (source, target),
        options.layers,
        trained_layers,
        prefix=options.prefix,
        backwards=options.backwards,
    )
    vocabulary, predictor = load_pretrained(config)
    estimator = _estimator(options, PRETRAINED_ESTIMATOR)
    member = Member(
        vocabulary, Unqe(NetworkConfig(config, estimator), predictor), (data.scale,), Reach(())
    )
    predictor.standardise(sample_batches(member, data.segments))
    return member


def sample_batches(member: Member, segments: Sequence[Segment]) -> list[Batch]:
    sample = member.examples(segments[:: 1 + len(segments) // _STANDARDISING_SEGMENTS])
    sources, targets = [one.source for one in sample], [one.target for one in sample]
    batches = by_length(sources, targets, member.network.predictor.batch_tokens)
    return [
        Batch.of([sources[row] for row in rows], [targets[row] for row in rows]) for rows in batches
    ]
