"""How right `reconciler match` is on each labelled set in a folder.

It gets no settings, but for `--one-per-source` where the labels show that this holds.
A set is NAME.csv, or NAME.SOURCE.csv for each source, and NAME.truth.csv with id and cluster.
"""
import csv
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bench.harness import COMMAND_LINE, Row, Trial, time_command
from tests.tools.program import find_binary
from tests.tools.score import read_clusters, score

PEER = Path(__file__).parent / "peers" / "tfidf_match.py"
SURE = 0.99
LOST = "in 1,000"


class Placed(NamedTuple):
    name: str
    entity: str
    confidence: float


Clusters = list[list[Placed]]


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@dataclass(frozen=True)
class LabelledSet:
    files: list[Path]
    truth: Mapping[str, str]

    def name_of(self, row: Mapping[str, str], source: str | None) -> str:
        return f"{source}:{row['id']}" if len(self.files) > 1 else row["id"]

    @property
    def has_clean_sources(self) -> bool:
        """Whether there are several, of which none holds an entity twice."""
        held = {(name.partition(":")[0], entity) for name, entity in self.truth.items()}
        return len(self.files) > 1 and len(held) == len(self.truth)

    def match(self, output: Path, *options: str) -> Clusters:
        time_command([find_binary(), "match", *self.files, "-o", output, *options])
        clusters = defaultdict(list)
        for row in read_rows(output):
            name = self.name_of(row, row.get("source"))
            clusters[row["cluster"]].append(
                Placed(name, self.truth[name], float(row["confidence"])))
        return list(clusters.values())

    def without_duplicates(self, folder: Path) -> "LabelledSet":
        """Only the first record of each entity, so that every join is wrong."""
        seen = set()
        for path in self.files:
            rows = read_rows(path)
            with (folder / path.name).open("w", newline="", encoding="utf-8") as file:
                writer = csv.DictWriter(file, list(rows[0]))
                writer.writeheader()
                for row in rows:
                    if (entity := self.truth[self.name_of(row, path.stem)]) not in seen:
                        seen.add(entity)
                        writer.writerow(row)
        return replace(self, files=[folder / path.name for path in self.files])


def lost(clusters: Clusters) -> float:
    """Entities that were joined into another, for each 1,000."""
    entities = [{record.entity for record in cluster} for cluster in clusters]
    return 1000 * sum(len(some) - 1 for some in entities) / len(set().union(*entities))


def sure_but_wrong(clusters: Clusters) -> float:
    """The share of the surely joined records that are not with their entity's majority."""
    verdicts = []
    for cluster in (cluster for cluster in clusters if len(cluster) > 1):
        [(main, count)] = Counter(record.entity for record in cluster).most_common(1)
        verdicts += [record.entity != main or count == 1
                     for record in cluster if record.confidence >= SURE]
    return sum(verdicts) / max(len(verdicts), 1)


def measure_set(trial: Trial, truth_file: Path) -> Iterator[Row]:
    name = truth_file.name.removesuffix(".truth.csv")
    files = sorted(set(truth_file.parent.glob(f"{name}.*csv")) - {truth_file})
    truth, output = read_clusters(truth_file), trial.scratch / "matched.csv"
    labelled = LabelledSet(files, truth)
    clusters = labelled.match(output, *["--one-per-source"] * labelled.has_clean_sources)
    row = partial(Row, interface=COMMAND_LINE, size=len(truth), unit="")
    if len(set(truth.values())) == len(truth):
        yield row(f"{name}, lost", lost(clusters), target=1, unit=LOST)
        return
    ours = score(truth, {record.name: number for number, cluster in enumerate(clusters)
                         for record in cluster})
    yield row(f"{name}, precision", ours.precision, target=0.9, at_least=True)
    if trial.peer_python:
        theirs = float(subprocess.check_output([trial.peer_python, PEER, truth_file, *files]))
        yield row(f"{name}, F1", ours.f1, theirs, peer_name="TF-IDF")
        yield row(f"{name}, F1 less TF-IDF's", ours.f1 - theirs, target=-0.05, at_least=True)
    else:
        yield row(f"{name}, F1", ours.f1)
    yield row(f"{name}, sure but wrong", sure_but_wrong(clusters), target=1 - SURE)
    clean = labelled.without_duplicates(trial.new_folder()).match(output)
    yield row(f"{name}, lost without its duplicates", lost(clean), target=5, unit=LOST)


def labelled_sets(trial: Trial) -> Iterator[Row]:
    if trial.labelled_sets:
        for truth_file in sorted(trial.labelled_sets.glob("*.truth.csv")):
            yield from measure_set(trial, truth_file)
