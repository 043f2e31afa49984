"""Pretrained models from Hugging Face or a folder: found, pinned, and loaded without their code."""

import hashlib
import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import DataError, MtqeError, UsageError
from ..segments import Span
from ..vocabulary import Ids

try:
    import huggingface_hub
    import transformers
except ImportError:
    raise UsageError(
        "this model needs the transformers library",
        'Install it with: pip install "transformers>=5"',
    ) from None

_TOKENISER_FILES = ["tokenizer.json", "*.model", "*.spm", "vocab.txt", "vocab.json", "merges.txt"]
_SETTINGS_FILES = ["config.json", "tokenizer_config.json", "special_tokens_map.json"]
_WEIGHT_FILES = ["model*.safetensors*", "pytorch_model*.bin*"]  # the first is preferred


def locate(name: str, revision: str | None = None) -> tuple[Path, str]:
    """The model's folder and revision. The network is used only when the cache lacks it.

    The revision of a hub model is its commit, and that of a folder is a hash of its files.
    """
    if Path(name).is_absolute() or (revision is None and Path(name).is_dir()):
        found = _folder_digest(Path(name))
        if revision not in (None, found):
            raise DataError(
                "this predictor has changed since the model was trained on it",
                "Put the old files back, or train again.",
                file=name,
            )
        return Path(name), found
    folder = _cached(name, revision) or _downloaded(name, revision)
    return folder, folder.name


def _holds(folder: Path, patterns: Sequence[str]) -> bool:
    return any(any(folder.glob(pattern)) for pattern in patterns)


def _is_whole(folder: Path) -> bool:
    parts = ["config.json"], _TOKENISER_FILES
    return all(_holds(folder, part) for part in parts) and _has_weights(folder)


def _has_weights(folder: Path) -> bool:
    """Large models come in shards, of which a download that broke off leaves only some."""
    for name in ("model.safetensors", "pytorch_model.bin"):
        if (folder / name).is_file():
            return True
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            shards = json.loads((folder / f"{name}.index.json").read_bytes())["weight_map"].values()
            return all((folder / shard).is_file() for shard in set(shards))
    return False


def _folder_digest(folder: Path) -> str:
    if not _is_whole(folder):
        raise DataError(
            "this is not the folder of a pretrained model",
            "It needs config.json, the weights and the tokeniser, as save_pretrained writes them.",
            file=folder,
        )
    digest = hashlib.sha256()
    for pattern in _SETTINGS_FILES + _TOKENISER_FILES + _WEIGHT_FILES:
        for path in sorted(folder.glob(pattern)):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _cached(name: str, revision: str | None) -> Path | None:
    try:
        config = huggingface_hub.try_to_load_from_cache(name, "config.json", revision=revision)
    except ValueError:
        return None
    return (
        Path(config).parent if isinstance(config, str) and _is_whole(Path(config).parent) else None
    )


def _downloaded(name: str, revision: str | None) -> Path:
    try:
        # The weights come last, so that a folder that has them is whole.
        for patterns in (_SETTINGS_FILES + _TOKENISER_FILES, *([one] for one in _WEIGHT_FILES)):
            folder = Path(
                huggingface_hub.snapshot_download(
                    name, revision=revision, allow_patterns=patterns, ignore_patterns=["*/*"]
                )
            )
            if _is_whole(folder):
                return folder
        cause = "its weights or tokeniser did not arrive"
    except Exception as error:  # the hub's client raises the errors of its HTTP library too
        cause = _first_line(error)
    raise DataError(
        f"cannot be downloaded from Hugging Face ({cause})",
        "Check the name and the connection, and run the command again. It is needed only once.",
        file=name,
    )


def _first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).split("\n")[0][:200]


@contextmanager
def _loading(folder: Path) -> Iterator[dict[str, bool]]:
    """The arguments for a safe `from_pretrained`, with its chatter off and its errors ours."""
    logging = transformers.logging
    level, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield {"local_files_only": True, "trust_remote_code": False}
    except MtqeError:
        raise
    except Exception as error:
        raise DataError(
            f"the pretrained model cannot be loaded ({_first_line(error)})",
            "If its files are damaged, delete them so that they are fetched again.",
            file=folder,
        ) from None
    finally:
        logging.set_verbosity(level)
        if had_bars:
            logging.enable_progress_bar()


def read_settings(folder: Path) -> Any:
    with _loading(folder) as safely:
        return transformers.AutoConfig.from_pretrained(folder, **safely)


def read_tokeniser(folder: Path) -> Any:
    with _loading(folder) as safely:
        return transformers.AutoTokenizer.from_pretrained(folder, **safely)


def read_network(folder: Path, settings: Any) -> Any:
    seq2seq = settings.is_encoder_decoder
    loader = transformers.AutoModelForSeq2SeqLM if seq2seq else transformers.AutoModel
    with _loading(folder) as safely:
        network, report = loader.from_pretrained(
            folder, config=settings, dtype="float32", output_loading_info=True, **safely
        )
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise ValueError(f"it lacks the weights {missing[0]}")
    if hasattr(network, "pooler"):
        network.pooler = None
    return network


class HubVocabulary:
    """A Hugging Face tokeniser. With `backwards`, the translation is what its model reads first."""

    def __init__(self, tokeniser: Any, backwards: bool = False) -> None:
        self._tokeniser = tokeniser
        self._keys = ("text_target", "text") if backwards else ("text", "text_target")
        end = tokeniser.eos_token_id
        self._end = tokeniser.sep_token_id if end is None else end
        # Users' text that spells a special token, such as </s>, stays text.
        tokeniser.split_special_tokens = True
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return HubVocabulary, (self._tokeniser, self._keys[0] == "text_target")

    def source_ids(self, texts: Sequence[str]) -> list[Ids]:
        return self._ids(texts, self._keys[0])

    def target_ids(self, texts: Sequence[str]) -> list[Ids]:
        return self._ids(texts, self._keys[1])

    def target_spans(self, texts: Sequence[str]) -> list[list[Span]] | None:
        if not self._tokeniser.is_fast:
            return None
        return self._encoded(texts, self._keys[1], "offset_mapping")

    def pieces(self) -> list[str]:
        return list(self._tokeniser.get_vocab())

    def _ids(self, texts: Sequence[str], key: str) -> list[Ids]:
        return [
            np.array([*ids, self._end], np.int32) for ids in self._encoded(texts, key, "input_ids")
        ]

    def _encoded(self, texts: Sequence[str], key: str, part: str) -> list[Any]:
        if not texts:
            return []
        offsets = {"return_offsets_mapping": True} if part == "offset_mapping" else {}
        with self._lock:  # a tokeniser keeps its language and its settings as state
            encoded = self._tokeniser(
                **{key: list(texts)}, **offsets, add_special_tokens=False, verbose=False
            )
        return list(encoded[part])
