"""On a real terminal, escapes and rich's markup in users' text are shown and never acted on."""

import re

import pytest

# Clear the screen, in both spellings; set the title; turn the text round; and a stray closing tag.
ACTIVE = "\x1b[2J\x9b2J\x1b]0;x\x07\u202e[/red]"
OWN_STYLES = re.compile(r"\x1b\[(?:[\d;]*m|\?25[hl]|2K|1A)")


@pytest.fixture
def marked(folder):
    """Users' text everywhere: in segments, titles, names of files, systems, judges and domains."""
    for name in ("test.src", "test.mt", "test.pe", "domains.txt"):
        lines = (folder / name).read_text("utf-8").splitlines()
        (folder / name).write_text("".join(f"{ACTIVE}{line}\n" for line in lines), "utf-8")
    rows = (
        f"{n},{ACTIVE}{n % 2},{ACTIVE}{judge},{ACTIVE}{system},1,{rank}\n"
        for n in range(1, 9)
        for judge in "xy"
        for rank, system in enumerate("ab", 1)
    )
    (folder / "j.csv").write_text("sentence,domain,judge,system,correct,rank\n" + "".join(rows))
    (folder / "titles.csv").write_text(f"src,mt,{ACTIVE}\na,b,c\n", "utf-8")
    (folder / f"study/returned/{ACTIVE.replace('/', '')}.pdf").touch()
    card = folder / "tiny/model.json"
    note = '"card": {"note": "' + ACTIVE.encode("unicode_escape").decode().replace("\\x", "\\u00")
    card.write_text(card.read_text("utf-8").replace('"card": {}', note + '"}'), "utf-8")
    return folder


@pytest.mark.parametrize(
    "command",
    [
        "neural score test.src test.mt TINY",
        "neural score test.src test.mt TINY --intervals --pair en-de",
        "neural score test.src test.mt TINY --format csv",
        "neural score test.src test.mt TINY --words",
        "neural filter titles.csv TINY --share 1",
        "neural score titles.csv TINY --format tsv",
        "neural score {} test.mt TINY",
        "neural compare test.src {}a=test.mt b=test.pe TINY",
        "neural evaluate titles.csv TINY",
        "neural info tiny",
        "human index j.csv",
        "human index j.csv --format json",
        "human report j.csv -o -",
        "human rank j.csv --format csv",
        "human agreement j.csv",
        "human plan source.txt aspen.txt --domains domains.txt --dry-run",
        "human collect",
    ],
)
def test_users_text_is_shown_as_text(forked, marked, command):
    ending = forked(marked, command.format(ACTIVE), terminal=True)
    shown = OWN_STYLES.sub("", ending.stdout + ending.stderr)
    assert not set(shown) & set("\x1b\x9b\x07\u202e")
    assert "red]" in re.sub(r"\s", "", shown), shown
