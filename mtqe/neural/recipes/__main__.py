"""Rebuild a shipped model. Stopped, it resumes from its work folder. See `make embedded`."""

import argparse
import logging
from collections.abc import Callable
from pathlib import Path

from ..member import Member
from ..model_files import Card
from ..progress import Progress
from ..shipped import SHIPPED_FOLDER
from . import mlqe_pe
from .accurate import train_accurate
from .embedded import train_embedded
from .open_text import CREDIT
from .shipping import Sources, ship

_LOG = logging.getLogger("mtqe")
_LANGUAGES = {
    "languages": "any two of XLM-R's hundred",
    "pairs with labels": ", ".join(mlqe_pe.PAIRS),
    "parallel text for": "English with ar, cs, de, es, et, fr, hi, it, ja, ko, ne, nl, pl, pt, ro, "
    "ru, si, tr, uk and zh, both ways",
    "data": [mlqe_pe.CREDIT, CREDIT, "synthetic errors, made by rule in both of these"],
}
# Each recipe, what it is built on, and the groups of pairs that are left out in turn.
_RECIPES: dict[str, tuple[Callable[..., Member], str, list[tuple[str, ...]]]] = {
    "embedded": (
        train_embedded,
        "XLM-R's subwords and embeddings (MIT), and LaBSE's vectors for them (Apache-2.0); "
        "taught by the accurate model, also on translations by t5-small (Apache-2.0)",
        [("en-de", "ro-en", "si-en"), ("en-zh", "et-en", "ne-en", "ru-en")],
    ),
    "accurate": (
        train_accurate,
        "the first 18 layers of XLM-R large (MIT), frozen; 2.2 GB, downloaded on first use",
        [("et-en",)],
    ),
}


class _Logged(Progress):
    def say(self, message: str) -> None:
        _LOG.info(message)


def build(name: str, sources: Sources, work: Path, output: Path) -> None:
    train, base, groups = _RECIPES[name]
    work.mkdir(parents=True, exist_ok=True)
    arguments = sources.mlqe_pe, sources.parallel, work, _Logged()
    member = train(*arguments)
    without: dict[str, Member] = {}
    for group in groups:
        without |= dict.fromkeys(group, train(*arguments, group))
    card: Card = {"licence": "Apache-2.0; see NOTICE", "built on": base, **_LANGUAGES}
    ship(member, without, sources, card, output, _Logged())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=_RECIPES)
    for option in ("--mlqe-pe", "--parallel", "--ted", "--work"):
        parser.add_argument(option, type=Path, required=True)
    parser.add_argument("--output", type=Path, help="default: the model's place in the package")
    given = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    _LOG.setLevel(logging.INFO)
    folders = Sources(given.mlqe_pe, given.parallel, given.ted)
    build(given.name, folders, given.work, given.output or SHIPPED_FOLDER / given.name)
