"""Made-up registries of several shapes, and what a store must hold after merging them."""
import itertools
import json
import random
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from bench.harness import Trial, require, time_command
from tests.tools import quads
from tests.tools.check_merge import expect
from tests.tools.make_persons import PUBLIC, make_persons, new_human, record
from tests.tools.program import find_binary
from tests.tools.quads import Quad
from tests.tools.vocabulary import IDENTIFIER, NOTATION, bare, lexical

LARGEST_FOR_REFERENCE = 10_000  # Humans; beyond that the merge in Python takes minutes.
LINKS_PER_HUMAN = 5
MISTYPED_GRAPH = "<http://example.org/graphs/mistyped>"


def holders_by_key(registry: Iterable[Quad]) -> dict[str, list[Quad]]:
    """Each key's identifier links. The generator writes a notation right after its link."""
    holders = defaultdict(list)
    for link, notation in itertools.pairwise(registry):
        if link[1] == IDENTIFIER and notation[1] == NOTATION:
            holders[lexical(notation[2])].append(link)
    return holders


def with_popular_person(humans: int, seed: int) -> Iterator[Quad]:
    """The links point at a group's last member, so they all have to move."""
    registry = list(make_persons(humans, seed))
    group = next(links for links in holders_by_key(registry).values() if len(links) > 1)
    person = max(link[0] for link in group)
    yield from registry
    for number in range(LINKS_PER_HUMAN * humans):
        yield f"<http://example.org/votes/{number}>", "<http://example.org/by>", person, PUBLIC


def mistyped_pairs(humans: int, seed: int) -> Iterator[tuple[list[Quad], list[Quad]]]:
    """Two records of one human in fifty, the second with a wrong digit in its number."""
    rng = random.Random(f"mistyped {seed}")
    for _ in range(humans // 50):
        human = new_human(rng, set())
        digit = (int(human.number[7]) + 1) % 10
        mistyped = human._replace(number=f"{human.number[:7]}{digit}{human.number[8:]}")
        yield record(rng, MISTYPED_GRAPH, human), record(rng, MISTYPED_GRAPH, mistyped)


def with_mistyped_keys(humans: int, seed: int) -> Iterator[Quad]:
    yield from make_persons(humans, seed)
    for right, wrong in mistyped_pairs(humans, seed):
        yield from right + wrong


SHAPES: dict[str, Callable[[int, int], Iterator[Quad]]] = {
    "usual": make_persons,
    "one-graph": lambda humans, seed: (
        (s, p, o, PUBLIC) for s, p, o, _ in _distinct_triples(make_persons(humans, seed))),
    "many-graphs": lambda humans, seed: make_persons(humans, seed, graphs=humans),
    "duplicated": lambda humans, seed: make_persons(humans, seed, duplicated=0.9),
    "popular": with_popular_person,
    "mistyped": with_mistyped_keys,
}


def _distinct_triples(registry: Iterable[Quad]) -> Iterable[Quad]:
    return {quad[:3]: quad for quad in registry}.values()


def fingerprint(file: Path) -> int:
    """Equal, within this process, for N-Quads files with the same statements in any order."""
    with subprocess.Popen(["serdi", "-b", "-i", "nquads", "-o", "nquads", file],
                          stdout=subprocess.PIPE, bufsize=1 << 20) as serdi:
        total = sum(map(hash, serdi.stdout or ()))
    require(serdi.returncode == 0, f"{file.name} is not N-Quads")
    return total


@dataclass(frozen=True)
class Persons:
    folder: Path
    humans: int

    @property
    def file(self) -> Path:
        return self.folder / "persons.nq"

    @cached_property
    def keys(self) -> list[str]:
        """Those that several persons share, in random order."""
        return list(json.loads((self.folder / "keys.json").read_text()))

    def deltas(self) -> list[bytes]:
        """As many as there are humans, one identifier each, and among them every duplicate's."""
        parts = "subject", "predicate", "object", "graph"
        inserts = ({part: {"type": "uri", "value": bare(iri)} for part, iri in zip(parts, link)}
                   for link in json.loads((self.folder / "links.json").read_text()))
        return [json.dumps([{"inserts": [insert], "deletes": []}]).encode() for insert in inserts]

    @cached_property
    def before(self) -> int:
        return fingerprint(self.file)

    @cached_property
    def after(self) -> int:
        """The fingerprint of the merged file, which is itself checked."""
        merged = self.folder / "merged.nq"
        try:
            time_command([find_binary(), "merge", self.file, "-o", merged])
            self.check_file(merged)
            return fingerprint(merged)
        finally:
            merged.unlink(missing_ok=True)

    def check_file(self, merged: Path) -> None:
        if self.humans <= LARGEST_FOR_REFERENCE:
            differences = expect(quads.read(self.file)).differences(quads.read(merged))
            require(not differences, f"the merged file is wrong: {differences}")
            return
        found = subprocess.check_output(["grep", "-aF", "-e", IDENTIFIER, "-e", NOTATION, merged])
        subjects = {line.partition(b" ")[0] for line in found.splitlines()}
        require(len(subjects) == 2 * self.humans, "not one person and identifier for each human")


def _write(folder: Path, registry: Iterable[Quad], humans: int, seed: int) -> None:
    def written() -> Iterator[Quad]:
        with (folder / "persons.nq").open("w", encoding="utf-8") as file:
            for quad in registry:
                file.write(" ".join(quad) + " .\n")
                yield quad

    holders = holders_by_key(written())
    keys = [key for key, links in holders.items() if len(links) > 1]
    shared_first = sorted(holders.values(), key=lambda links: len(links) == 1)
    links = list(itertools.chain.from_iterable(shared_first))[:humans]
    rng = random.Random(seed)
    (folder / "keys.json").write_text(json.dumps(rng.sample(keys, len(keys))))
    (folder / "links.json").write_text(json.dumps(rng.sample(links, len(links))))


_persons_in = cache(Persons)  # So that the trials of one size share the fingerprints.


def persons(trial: Trial, shape: str = "usual") -> Persons:
    def make(folder: Path) -> None:
        _write(folder, SHAPES[shape](trial.size, trial.seed), trial.size, trial.seed)

    return _persons_in(trial.input(f"persons-{shape}", make), trial.size)
