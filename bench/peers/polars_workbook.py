"""Reads a workbook with polars, whose engine is calamine, and prints its number of rows."""
import sys

import polars as pl  # type: ignore[import]  # Only the peer's own environment has it.

if __name__ == "__main__":
    print(len(pl.read_excel(sys.argv[1])))
