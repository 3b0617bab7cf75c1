"""Flags or removes duplicate occurrences with polars' streaming engine.

Its `duplicateOf` is only the first row's number, and it removes by the key alone, which finds the
strict duplicates too when no key cell is empty.
"""
import argparse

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["flag", "remove", "remove-strict"])
    parser.add_argument("input")
    parser.add_argument("output")
    arguments = parser.parse_args()
    table = pl.scan_csv(arguments.input, infer_schema=False)
    if arguments.action == "flag":
        table = flagged(table)
    else:
        subset = KEY if arguments.action == "remove" else None
        table = table.unique(subset=subset, keep="first", maintain_order=True)
    table.sink_csv(arguments.output)


if __name__ == "__main__":
    main()
