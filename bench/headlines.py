"""The few rows that docs/benchmarks.md shows: those that a user would choose by."""
from bench.results import Result

# The work, for each area, store and size.
HEADLINES = {
    ("registry", "virtuoso", 10_000): {
        "Dry run", "Sweep", "Sweep, its requests replayed", "Undo of a job", "One key, p50",
        "Deltas, until drained", "List of named merges"},
    ("registry", "embedded", 100_000): {
        "Sweep", "Search persons, p99", "Reconcile against persons"},
    ("registry", "", 100_000): {"File to file"},
    ("tables", "", 1_000_000): {"Flag", "Remove"},
    ("matching", "", 1_000_000): {
        "Match customers", "Match customers, memory", "Match customers, F1",
        "Match customers, 1 − F1"},
    ("view", "", 1_000_000): {"Post the file", "Search masters, p99", "Reconcile against masters"},
    ("endurance", "virtuoso", 3600): {
        "Memory, last third", "Descriptors, last third", "Data folder, last third"},
}


def headlines(results: list[Result]) -> list[Result]:
    return [(attempt, row) for attempt, row in results
            if row and row.work in HEADLINES.get((attempt.area, attempt.store, attempt.size), ())]
