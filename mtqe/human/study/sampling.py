"""Sentences drawn at random, evenly over domains, in one pass over the files."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from ...errors import DataError, UsageError
from ...io.aligned import read_aligned
from ...io.lines import FilePath, display_name
from ..names import name_key
from .blinding import lot
from .key import Sentence
from .segments import segment, tidy

MAX_DOMAINS = 1_000

_Candidate = tuple[int, int, tuple[str, ...]]  # lot, line number, the line of each file


@dataclass(frozen=True)
class DomainDraw:
    """How many sentences of a domain could be drawn, and how many were. "" is no domain."""

    domain: str
    available: int
    drawn: int


@dataclass(frozen=True)
class Sample:
    """`digest` is a hash of all that was read; `blank` and `repeated` count lines passed over."""

    sentences: list[Sentence]
    domains: list[DomainDraw]
    lines: int
    blank: int
    repeated: int
    digest: str


def sample_size(sentences: int | None, per_domain: int | None) -> int | None:
    """Whichever of the two was given."""
    if sentences is not None and per_domain is not None:
        raise UsageError("the sample's size is given twice", "Use --sentences or --per-domain.")
    size = per_domain if sentences is None else sentences
    if size is not None and size < 1:
        raise UsageError(f"the sample's size is {size}", "Ask for 1 sentence or more.")
    return size


def draw_sample(
    source: FilePath,
    translations: Mapping[str, FilePath],
    domains: FilePath | None,
    *,
    size: int,
    per_domain: bool,
    seed: int,
    encoding: str,
) -> Sample:
    """Draw `size` different source sentences: in all, or from each domain."""
    paths = [source, *translations.values(), *([] if domains is None else [domains])]
    digest, seen, labels = hashlib.sha256(), set(), _DomainLabels(domains)
    candidates: dict[str, list[_Candidate]] = {}
    available: Counter[str] = Counter()
    lines = blank = 0
    for lines, row in enumerate(read_aligned(paths, encoding), 1):
        digest.update("\n".join([*row, ""]).encode(errors="replace"))
        if not (text := tidy(row[0])):
            blank += 1
        elif (chance := lot(seed, text)) not in seen:
            seen.add(chance)
            domain = labels.of(row[-1], lines)
            available[domain] += 1
            heap = candidates.setdefault(domain, [])
            keep = heapq.heappush if len(heap) < size else heapq.heappushpop
            keep(heap, (chance, lines, row))
    if not seen:
        raise DataError("holds no text", "Give one sentence a line.", file=display_name(source))

    quotas = (
        {domain: min(size, count) for domain, count in available.items()}
        if per_domain
        else even_quotas(available, size, seed)
    )
    sentences = []
    for domain, heap in candidates.items():
        for _, line, row in heapq.nlargest(quotas[domain], heap):
            texts = [segment(text, path, line) for text, path in zip(row, paths, strict=True)]
            by_system = dict(zip(translations, texts[1:], strict=False))
            sentences.append(Sentence(str(line), domain, texts[0], by_system))
    return Sample(
        sentences=sorted(sentences, key=lambda sentence: int(sentence.id)),
        domains=[DomainDraw(name, count, quotas[name]) for name, count in available.items()],
        lines=lines,
        blank=blank,
        repeated=lines - blank - len(seen),
        digest=digest.hexdigest(),
    )


def even_quotas(available: Mapping[str, int], total: int, seed: int) -> dict[str, int]:
    """Share `total` out evenly. A small domain gives what it has, and the rest make that up."""
    quotas = dict.fromkeys(available, 0)
    open_domains = sorted(available, key=lambda domain: lot(seed, domain))
    while total and open_domains:
        for domain in open_domains[:total]:
            quotas[domain] += 1
            total -= 1
        open_domains = [domain for domain in open_domains if quotas[domain] < available[domain]]
    return quotas


class _DomainLabels:
    """Labels that differ only in case or spacing are one domain, under its first spelling."""

    def __init__(self, path: FilePath | None) -> None:
        self._file = None if path is None else display_name(path)
        self._spellings: dict[str, str] = {}

    def of(self, text: str, line: int) -> str:
        if self._file is None:
            return ""
        label = tidy(text.strip().split("\t")[0])  # WMT's files add a document after a tab
        if not label:
            raise DataError(
                "this sentence has no domain", "Give one on every line.", file=self._file, line=line
            )
        domain = self._spellings.setdefault(name_key(label), label)
        if len(self._spellings) > MAX_DOMAINS:
            raise DataError(
                f"there are more than the limit of {MAX_DOMAINS:,} domains",
                "Give each sentence's domain, such as legal or news, on its line.",
                file=self._file,
                line=line,
            )
        return domain
