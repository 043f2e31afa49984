"""The key: which system wrote each item of each sheet. It stays with the organiser."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ...errors import DataError, UsageError, quoted
from ...io.lines import FilePath, open_bytes

KEY_VERSION = 1
HUMAN, IDEAL = "H", "I"
ANALYSIS, PANEL = "analysis", "panel"
KEYS_FOLDER, SEND_FOLDER, RETURNED_FOLDER = "keys", "send", "returned"
KEY_FORMAT = "mtqe study key"


@dataclass(frozen=True)
class Sentence:
    """`id` is its line number. `translations` holds the anchors too, where they have one."""

    id: str
    domain: str
    source: str
    translations: Mapping[str, str]


@dataclass(frozen=True)
class Item:
    """One row of one judge's sheet.

    `systems` lists every judgment that the answer gives: `(system,)` for a verdict, and
    `(first, second)` for a comparison. There are several where systems wrote the same text.
    `ties` lists pairs with the same text on both sides, as `(sentence, system, system)`. Nobody
    is shown those: they count once this item is answered.
    """

    id: str
    sentence: str
    systems: tuple[tuple[str, ...], ...]
    ties: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class Key:
    """One round of sheets. `step` is ANALYSIS or PANEL; every item's id starts with `code`."""

    name: str
    step: str
    code: str
    secret: str
    signature: str
    lines: int
    systems: tuple[str, ...]
    sentences: Mapping[str, Sentence]
    sheets: Mapping[str, tuple[Item, ...]]

    @property
    def anchors(self) -> list[str]:
        """Every sentence has the same ones, though their text may be empty."""
        given = next(iter(self.sentences.values())).translations
        return [name for name in (IDEAL, HUMAN) if name in given]

    def texts(self, item: Item) -> tuple[str, ...]:
        """What the judge sees of an item. The panel gets no reference: it would give H away."""
        sentence = self.sentences[item.sentence]
        shown = [sentence.translations[system] for system in item.systems[0]]
        if self.step == ANALYSIS:
            return sentence.source, sentence.translations.get(HUMAN, ""), *shown
        return sentence.source, *shown


def key_path(study: FilePath, name: str) -> Path:
    return Path(study, KEYS_FOLDER, f"{name}.json")


def _is_study(folder: FilePath) -> bool:
    return key_path(folder, ANALYSIS).is_file()


def find_study(study: FilePath | None, paths: Sequence[FilePath]) -> FilePath:
    """`study` if it is given, or the study that the first path lies in, or the folder `study`."""
    if study is not None:
        return study
    around = [place for path in paths[:1] for place in (Path(path), *Path(path).parents)]
    return next(filter(_is_study, [*around, Path("study"), Path()]), "study")


def key_text(key: Key) -> str:
    document = {"format": KEY_FORMAT, "version": KEY_VERSION} | asdict(key)
    return json.dumps(document, ensure_ascii=False) + "\n"


def read_keys(study: FilePath) -> list[Key]:
    """Every round of a study: the analysis, then the panels in the order they were made."""
    if not _is_study(study):
        raise UsageError(
            f"this is not a study: it has no {KEYS_FOLDER}/{ANALYSIS}.json",
            "Name the folder that `mtqe human plan` wrote with --study.",
            file=study,
        )
    panels = Path(study, KEYS_FOLDER).glob(f"{PANEL}*.json")
    paths = [key_path(study, ANALYSIS), *sorted(panels, key=lambda p: (len(p.name), p.name))]
    keys: dict[str, Key] = {}
    for key in map(_read_key, paths):
        keys.setdefault(key.code, key)  # a copy of a key is not another round
    return list(keys.values())


def _read_key(path: Path) -> Key:
    with open_bytes(path) as stream:
        content = stream.read()
    try:
        document = json.loads(content)
        version = document["version"]
        if version == KEY_VERSION:
            return _from_document(document)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise DataError(
            "the key is damaged",
            "Restore it from a copy, or make it again in a new folder: "
            "the same command on the same files gives the same key.",
            file=path,
        ) from None
    raise DataError(
        f"the key has format version {quoted(version)}, and this release reads {KEY_VERSION}",
        "Upgrade mtqe.",
        file=path,
    )


def _from_document(document: dict[str, Any]) -> Key:
    def item(id: str, sentence: str, systems: list[list[str]], ties: list[list[str]]) -> Item:
        return Item(id, sentence, tuple(map(tuple, systems)), tuple(map(tuple, ties)))

    key = Key(
        **{name: document[name] for name in ("name", "step", "code", "secret", "signature")},
        lines=int(document["lines"]),
        systems=tuple(document["systems"]),
        sentences={id: Sentence(**fields) for id, fields in document["sentences"].items()},
        sheets={
            judge: tuple(item(**fields) for fields in items)
            for judge, items in document["sheets"].items()
        },
    )
    for items in key.sheets.values():
        for entry in items:
            key.texts(entry)  # fails here, not later, if the item points at nothing
    return key
