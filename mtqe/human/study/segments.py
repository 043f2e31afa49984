"""Lines of the organiser's files, made fit for a sheet."""

import re
import unicodedata

from ...errors import DataError
from ...io.lines import FilePath, display_name

MAX_SEGMENT_CHARACTERS = 15_000  # a workbook's cell holds 32,767 UTF-16 units
_NOT_IN_XML = re.compile("[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff\ufffe\uffff]")
_PLAIN_SPACE = re.compile("[ \t\r\x0b\x0c\x1c-\x1f\x85\u2028\u2029]+")


def segment(text: str, path: FilePath, line: int) -> str:
    """A line as judges will see it."""
    if len(text) > MAX_SEGMENT_CHARACTERS:
        raise DataError(
            f"the line is longer than a sheet's limit of {MAX_SEGMENT_CHARACTERS:,} characters",
            "Give one sentence or paragraph a line.",
            file=display_name(path),
            line=line,
        )
    return tidy(text)


def tidy(text: str) -> str:
    """Even out spacing and Unicode form, which a judge cannot see but could tell a system by."""
    spaced = _PLAIN_SPACE.sub(" ", text).strip()
    return unicodedata.normalize("NFC", _NOT_IN_XML.sub("\ufffd", spaced))
