"""Does each action of `reconciler dedupe` on occurrences, with polars' streaming engine.

Its `duplicateOf` is only the first row's number, and it removes by the key alone, which finds the
strict duplicates too when no key cell is empty. Its report is a table of the pairs.
"""
import argparse
from collections.abc import Callable

import polars as pl  # type: ignore[import]  # Only the peer's own environment has it.

KEY = ["locality", "scientificName", "recordedBy", "eventDate"]


def flagged(table: pl.LazyFrame) -> pl.LazyFrame:
    columns = table.collect_schema().names()
    row, same_cells, same_key = pl.col("_row"), pl.col("_same_cells"), pl.col("_same_key")
    strict, duplicate = same_cells != row, same_key != row
    return (table.with_row_index("_row", 1)
            .with_columns(_same_cells=row.min().over(columns), _same_key=row.min().over(KEY))
            .select(*columns, isDuplicate=duplicate,
                    duplicateType=pl.when(strict).then(1).when(duplicate).then(2),
                    duplicateOf=pl.when(strict).then(same_cells).when(duplicate).then(same_key)))


def grouped(table: pl.LazyFrame) -> pl.LazyFrame:
    first = pl.when(pl.len().over(KEY) > 1).then(pl.col("_row").min().over(KEY))
    return (flagged(table).with_row_index("_row")
            .with_columns(duplicateGroup=first).with_columns(pl.col("duplicateGroup").rank("dense"))
            .drop("_row"))


ACTIONS: dict[str, Callable[[pl.LazyFrame], pl.LazyFrame]] = {
    "flag": flagged,
    "group": grouped,
    "extract": lambda table: (grouped(table).drop_nulls("duplicateGroup")
                              .sort("duplicateGroup", maintain_order=True)),
    "report": lambda table: (flagged(table).with_row_index("record", 1).filter("isDuplicate")
                             .select("duplicateOf", "record", "occurrenceID", "duplicateType")),
    "remove": lambda table: table.unique(subset=KEY, keep="first", maintain_order=True),
    "remove-strict": lambda table: table.unique(keep="first", maintain_order=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=list(ACTIONS))
    parser.add_argument("input")
    parser.add_argument("output")
    arguments = parser.parse_args()
    table = pl.scan_csv(arguments.input, infer_schema=False)
    ACTIONS[arguments.action](table).sink_csv(arguments.output)


if __name__ == "__main__":
    main()
