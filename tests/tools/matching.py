"""Reads the results of `match` and `dedupe` as sets, which do not depend on any numbering."""
import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from subprocess import CompletedProcess

from tests.tools.make_customers import write_customers

Groups = set[frozenset[str]]
# Few enough to leave many pairs in doubt.
FEW_COLUMNS = ["id", "first_name", "last_name", "dob", "city", "email"]


def rows_of(result: "CompletedProcess[str]") -> list[dict[str, str]]:
    if result.returncode != 0:
        raise RuntimeError(result.stderr)
    return list(csv.DictReader(io.StringIO(result.stdout)))


def groups_of(rows: Iterable[Mapping[str, str]], column: str = "cluster") -> Groups:
    """The ids that share a value in the column. A row with none is alone."""
    groups = defaultdict(set)
    for row in rows:
        groups[row[column] or f"alone {row['id']}"].add(row["id"])
    return {frozenset(group) for group in groups.values()}


def pairs_of(rows: Iterable[Mapping[str, str]]) -> Groups:
    return {frozenset((row["first"], row["second"])) for row in rows}


def are_together(groups: Groups, pair: Iterable[str]) -> bool:
    return any(group.issuperset(pair) for group in groups)


def write_sparse_customers(path: Path, count: int, seed: int) -> list[dict[str, str]]:
    write_customers(path, count, seed)
    with path.open(newline="") as file:
        rows = [{name: row[name] for name in FEW_COLUMNS} for row in csv.DictReader(file)]
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, FEW_COLUMNS)
        writer.writeheader()
        writer.writerows(rows)
    return rows
