"""Matches one column of made-up company names, in which a few common words fill most rows."""
import csv
import random
from collections.abc import Iterator
from pathlib import Path

from bench.harness import COMMAND_LINE, Row, Trial, time_writing, timed
from tests.tools.program import find_binary
from tests.tools.score import read_clusters, score

SYLLABLES = [a + b + c for a in "bcdfghklmnprstvwz" for b in "aeiou" for c in ("", *"lnrsx")]
TRADES = ("Holdings Group Capital Logistics Trading Systems Foods Energy Partners Motors Media "
          "Properties Consulting Engineering Insurance Textiles Pharma Shipping").split()
REACHES = ["", "", "", "International", "European", "Northern", "United", "Global"]
LEGAL_FORMS = [("Limited", "Ltd"), ("Incorporated", "Inc."), ("Corporation", "Corp"),
               ("N.V.", "NV"), ("GmbH", "G.m.b.H.")]
REPEATED = 0.15


def spellings(rng: random.Random, own_word: str) -> list[str]:
    """One company's name and, for some, a second way of writing it."""
    trade = rng.choices(TRADES, [1 / rank for rank in range(1, len(TRADES) + 1)])[0]
    rest, (form, other_form) = f"{rng.choice(REACHES)} {trade}".strip(), rng.choice(LEGAL_FORMS)
    at = rng.randrange(1, len(own_word))
    others = [f"{own_word} {rest} {other_form}", f"{own_word} {rest}".upper(),
              f"{rest} {own_word} {form}", f"{own_word[:at]}{own_word[at - 1:]} {rest} {form}"]
    return [f"{own_word} {rest} {form}", *rng.sample(others, int(rng.random() < REPEATED))]


def write_companies(folder: Path, count: int, seed: int) -> None:
    rng, rows, used = random.Random(seed), list[tuple[str, str]](), set()
    while len(rows) < count:
        word = "".join(rng.choices(SYLLABLES, k=3)).capitalize()
        if word not in used:
            used.add(word)
            rows += [(name, word) for name in spellings(rng, word)]
    rows = rng.sample(rows, count)
    for name, header, place in ("companies.csv", "company", 0), ("truth.csv", "cluster", 1):
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows(
                [("id", header), *((number, row[place]) for number, row in enumerate(rows))])


def companies(trial: Trial) -> Iterator[Row]:
    folder = trial.input("companies", lambda new: write_companies(new, trial.size, trial.seed))
    output = trial.scratch / "companies.csv"
    ours = time_writing([find_binary(), "match", folder / "companies.csv", "-o", output], output)
    yield timed("Match company names", ours, COMMAND_LINE)
    found = score(read_clusters(folder / "truth.csv"), read_clusters(output))
    yield Row("Match company names, F1", found.f1, unit="", interface=COMMAND_LINE)
