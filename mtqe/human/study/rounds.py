"""A round written out: the key for the organiser, and a folder of sheets to send."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import UsageError, quoted
from ...io.atomic import atomic_folder, write_file
from ...io.lines import FilePath, read_lines
from .key import SEND_FOLDER, Key, key_path, key_text
from .names import listed
from .page import page_text
from .segments import segment
from .sheets import (
    TASKS,
    Sheet,
    csv_bytes,
    default_instructions,
    make_sheet,
    spreadsheet_instructions,
)

FORMATS = ("html", "xlsx", "csv")
MAX_JUDGMENTS = 200_000


@dataclass(frozen=True)
class SheetOptions:
    formats: tuple[str, ...]
    instructions: str


def sheet_options(
    step: str, formats: str | Sequence[str], instructions: FilePath | None, encoding: str
) -> SheetOptions:
    chosen = {name.lower() for name in listed(formats)}
    if not chosen or not chosen <= set(FORMATS):
        raise UsageError(
            f"sheets cannot be written as {quoted(','.join(listed(formats)))}",
            f"Choose from {', '.join(FORMATS)}.",
        )
    if instructions is None:
        text = default_instructions(step)
    else:
        lines = enumerate(read_lines(instructions, encoding), 1)
        text = "\n".join(segment(line, instructions, number) for number, line in lines).strip()
    return SheetOptions(tuple(name for name in FORMATS if name in chosen), text)


def refuse_too_many(judgments: int, remedy: str) -> None:
    if judgments > MAX_JUDGMENTS:
        raise UsageError(
            f"that is {judgments:,} judgments, over the limit of {MAX_JUDGMENTS:,} a round", remedy
        )


def sheets_folder(study: FilePath, name: str) -> Path:
    return Path(study, SEND_FOLDER, name)


def write_round(study: FilePath, key: Key, options: SheetOptions) -> None:
    """The key is in place before its sheets are, so no sheet ever lacks one."""
    with atomic_folder(sheets_folder(study, key.name)) as folder:
        for judge in key.sheets:
            sheet = make_sheet(key, judge, options.instructions)
            for suffix in options.formats:
                write_file(folder / f"{sheet.name}.{suffix}", _writer(suffix)(sheet))
        if "csv" in options.formats:  # the other two have their instructions inside
            guide = spreadsheet_instructions(TASKS[key.step], options.instructions)
            write_file(folder / "instructions.txt", guide)
        path = key_path(study, key.name)
        if not path.exists():
            path.parent.mkdir(mode=0o700, exist_ok=True)
            write_file(path, key_text(key), overwrite=False)


def _writer(suffix: str) -> Callable[[Sheet], str | bytes]:
    if suffix == "xlsx":
        from .workbook import workbook_bytes  # openpyxl is slow to import

        return workbook_bytes
    return page_text if suffix == "html" else csv_bytes
