"""Write the synthetic inputs of `human_speed.py` into the current folder.

python human_inputs.py KIND SIZE
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from mtqe import human

SYSTEMS = 50
NAMES = np.array([f"system-{number}" for number in range(SYSTEMS)])
MERIT = np.linspace(1, -1, SYSTEMS)
SOURCE, TARGET = "A sentence of the usual length. " * 4, "Eine Übersetzung dieses Satzes. " * 4


def write_judgments(kind: str, rows: int) -> None:
    random = np.random.default_rng(1)
    row = np.arange(rows)
    sentence, system = row // SYSTEMS, row % SYSTEMS
    judge = "judge" + random.integers(200, size=rows).astype(str).astype(object)
    seen = MERIT[system] + random.normal(size=rows)
    table = {"sentence": sentence, "judge": judge, "system": NAMES[system]}
    if kind in ("judgments", "own sentences"):
        is_verdict = row < rows // 5
        versus = (system + random.integers(1, SYSTEMS, size=rows)) % SYSTEMS
        winner = np.where(seen > MERIT[versus], system, versus)
        sentence = np.where(is_verdict, sentence, random.integers(sentence[-1] + 1, size=rows))
        table |= {
            "sentence": row if kind == "own sentences" else sentence,
            "correct": np.where(is_verdict, (seen > -3).astype(int).astype(str), ""),
            "versus": np.where(is_verdict, "", NAMES[versus]),
            "winner": np.where(is_verdict, "", NAMES[winner]),
        }
        table["domain"] = table["sentence"] % 5
    elif kind.startswith("ranks"):
        size = int(kind.split()[-1])
        screen = row // size
        system = np.argsort(random.random((rows // SYSTEMS, SYSTEMS))).ravel()
        seen = (MERIT[system] + random.normal(size=rows)).reshape(-1, size)
        table = {
            "sentence": screen // 10,
            "judge": screen % 10,
            "system": NAMES[system],
            "rank": 1 + np.argsort(np.argsort(-seen)).ravel(),
        }
    elif kind == "DA":
        table |= {"type": "SYSTEM", "score": np.clip(70 + 15 * seen, 0, 100).astype(int)}
    else:
        table |= {
            "source": SOURCE + sentence.astype(str).astype(object),
            "target": TARGET + row.astype(str).astype(object),
            "category": "Accuracy/Mistranslation",
            "severity": np.array(["Major", "Minor", "No-error"])[np.digitize(seen, [-2.5, -0.5])],
        }
    pd.DataFrame(table).to_csv("judgments.csv", index=False)


def write_texts(lines: int) -> None:
    for name, text in (("source", SOURCE), ("a", TARGET), ("b", TARGET)):
        with Path(f"{name}.txt").open("w", encoding="utf-8") as stream:
            stream.writelines(f"{text}{name}{line}\n" for line in range(lines))


def write_answered_study(items: int) -> None:
    """Two systems, with every translation judged correct."""
    write_texts(items // 2)
    plan = human.plan(
        "source.txt", ["a.txt", "b.txt"], sentences=items // 2, overlap=0, formats="csv"
    )
    for sheet in Path(plan.sheets_folder).glob("*.csv"):
        sheet.write_bytes(sheet.read_bytes().replace(b",,,", b",yes,,"))


def main(kind: str, size: int) -> None:
    if kind == "lines":
        write_texts(size)
    elif kind == "translations":
        write_texts(size // 2)
    elif kind in ("answers", "verdicts"):
        write_answered_study(size)
        if kind == "verdicts":
            human.collect(output="judgments.csv")
    else:
        write_judgments(kind, size)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
