"""Prints the precision, recall and F1 of a clustering, over pairs of records.

Both files are CSV with the columns id and cluster. Every pair within a cluster counts as found.
"""
import argparse
import csv
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def read_clusters(path: Path) -> dict[str, str]:
    with path.open(newline="", encoding="utf-8") as file:
        rows = [(row["id"], row["cluster"]) for row in csv.DictReader(file)]
    clusters = dict(rows)
    if len(clusters) != len(rows):
        raise ValueError(f"{path} has an id twice")
    return clusters


def _pairs(labels: Iterable[Hashable]) -> int:
    return sum(size * (size - 1) // 2 for size in Counter(labels).values())


def score(truth: Mapping[str, Hashable], found: Mapping[str, Hashable]) -> Score:
    """A record that `found` lacks is on its own."""
    right = _pairs((truth[record], cluster) for record, cluster in found.items())
    claimed, actual = _pairs(found.values()), _pairs(truth.values())
    return Score(right / claimed if claimed else 1, right / actual if actual else 1,
                 2 * right / (claimed + actual) if claimed + actual else 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("truth", type=Path)
    parser.add_argument("clusters", type=Path)
    arguments = parser.parse_args()
    result = score(read_clusters(arguments.truth), read_clusters(arguments.clusters))
    print(*(f"{name}={value:.4f}" for name, value in result._asdict().items()))


if __name__ == "__main__":
    main()
