"""What a network is made of. These dataclasses are the schema of `model.json`."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class PaperConfig:
    """The attention encoder-decoder of the paper."""

    vocabulary_size: int = 8000
    embedding_size: int = 500
    hidden_size: int = 500
    kind: Literal["paper"] = "paper"


@dataclass(frozen=True)
class TableConfig:
    """A two-way encoder-decoder on a frozen table of `meaning_size + form_size` columns."""

    vocabulary_size: int
    meaning_size: int
    form_size: int
    width: int
    kind: Literal["table"] = "table"
    sees_repeats: bool = False


@dataclass(frozen=True)
class PretrainedConfig:
    """A model from Hugging Face or a folder. Only its `trained_layers` top layers are stored."""

    name: str
    revision: str
    layers: int | None = None
    trained_layers: int = 0
    prefix: str = ""
    backwards: bool = False
    kind: Literal["pretrained"] = "pretrained"


PredictorConfig = PaperConfig | TableConfig | PretrainedConfig


@dataclass(frozen=True)
class EstimatorConfig:
    """`last` is the paper's GRU; `pooled` reads both ways, and also tags words."""

    kind: Literal["last", "pooled"]
    size: int
    output: Literal["clip", "sigmoid"] = "clip"
    input_dropout: float = 0.0


@dataclass(frozen=True)
class NetworkConfig:
    predictor: PredictorConfig
    estimator: EstimatorConfig
    heads: int = 1
