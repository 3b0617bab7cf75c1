"""Small random registries in which everything that can overlap does."""
import random
from collections.abc import Iterator

from tests.tools.people import iri, role_graph, rrn, typed
from tests.tools.quads import Quad
from tests.tools.vocabulary import (BIRTH, CREATED, DATE, DELETED, FAMILY, FORM_HISTORY, GENDER,
                                    GIVEN, IDENTIFIER, MODIFIED, NAME, NOTATION, PERSON,
                                    POSSIBLE_DUPLICATE, SAME_AS, TOMBSTONE, TYPE, UUID)

FIELD_VALUES = {GIVEN[0]: ['"Lies"', '"Lies"', '"L."', '"Liesbeth"@nl', '" "', '"Koen"'],
                FAMILY: ['"Proefmans"', '"Proefmans"', '"Proefman"', '""', '"Voorbeeld"'],
                NAME: ['"Lies Proefmans"', '"Proefmans, Lies"', '"Liesje"'],
                GENDER[0]: [iri("female")] * 5 + [iri("male")]}
TIMES = [typed(f"202{n}-01-01T10:00:00Z", "dateTime") for n in range(4)]


class Tangle:
    """Shared nodes, several keys a person, links between members and old `owl:sameAs`.

    Its IRIs and keys are its own, so any number of tangles can share a store.
    """

    dates = [typed("1971-04-12", "date")] * 4 + ['"1971-04-12"', '"1971-12-04"', '"onbekend"']
    graphs = [iri(name) for name in ("aalst", "gent", "ieper", "public")]

    def __init__(self, seed: int) -> None:
        self.rng, self.seed = random.Random(seed), seed
        self.keys = [rrn(2 * seed)] * 5 + [rrn(2 * seed + 1), f"P-{seed}-1", f"9{seed:08}99"]
        self.persons = self.names("person", self.rng.randint(2, 6))
        self.identifiers = self.names("identifier", len(self.persons))
        self.births = self.names("birth", 3)

    def names(self, kind: str, count: int) -> list[str]:
        return [iri(f"{self.seed}/{kind}{number}") for number in range(count)]

    def some(self, items: list[str], counts: tuple[int, ...]) -> list[str]:
        return self.rng.sample(items, self.rng.choice(counts))

    def record(self, person: str, graph: str) -> Iterator[Quad]:
        for predicate, value in (TYPE, PERSON), (UUID, f'"{person[1:-1]}"'):
            if self.rng.random() < 0.9:
                yield person, predicate, value, graph
        for field, values in FIELD_VALUES.items():
            yield from ((person, field, value, graph) for value in self.some(values, (0, 1, 1, 2)))
        for link, nodes in (IDENTIFIER, self.identifiers), (BIRTH[0], self.births):
            yield from ((person, link, node, graph) for node in self.some(nodes, (0, 1, 1, 1, 2)))
        for other in self.some(self.persons, (0, 0, 1)):
            yield person, iri("knows"), other, graph

    def node(self, node: str, predicate: str, values: list[str]) -> Iterator[Quad]:
        value = self.rng.choice(values)
        for graph in self.some(self.graphs, (1, 2, 3)):
            statements = [(predicate, value, 0.9), (UUID, f'"{node[1:-1]}"', 0.7),
                          (TYPE, iri("Node"), 0.7), (iri("source"), '"form"', 0.15)]
            yield from ((node, p, o, graph) for p, o, share in statements
                        if self.rng.random() < share)

    def quads(self) -> Iterator[Quad]:
        for person in self.persons:
            for graph in self.some(self.graphs, (1, 1, 2)):
                yield from self.record(person, graph)
        for node in self.identifiers:
            yield from self.node(node, NOTATION, [f'"{key}"' for key in self.keys])
        for node in self.births:
            yield from self.node(node, DATE[0], self.dates)
        for kind, predicate in ("old", SAME_AS), ("mandate", iri("heldBy")):
            for name in self.names(kind, self.rng.randint(0, 2)):
                yield name, predicate, self.rng.choice(self.persons), self.rng.choice(self.graphs)


class StackTangle(Tangle):
    """Also role graphs, copies, single values, tombstones and dates that are partly unknown."""

    dates = [*Tangle.dates, '"1971-00-00"', '"1971-04-00"']
    graphs = [role_graph(1, "mandaat"), role_graph(1, "leiding"), role_graph(1, "eredienst"),
              role_graph(10, "mandaat"), role_graph(10, "leiding"), iri("public"),
              iri("ingest-tmp"), iri("version")]

    def quads(self) -> Iterator[Quad]:
        plain = list(super().quads())
        yield from plain
        yield iri("version"), TYPE, FORM_HISTORY, iri("histories")
        for subject, graph in sorted({(s, g) for s, _, _, g in plain}):
            for predicate, values in ((MODIFIED, TIMES), (CREATED, TIMES),
                                      (POSSIBLE_DUPLICATE, ['"yes"', '"no"', '""'])):
                yield from ((subject, predicate, o, graph) for o in self.some(values, (0, 0, 1)))
            if self.rng.random() < 0.08:
                yield from ((subject, TYPE, TOMBSTONE, graph), (subject, DELETED, TIMES[0], graph))


def make_tangles(seeds: range, kind: type[Tangle] = Tangle) -> set[Quad]:
    return {quad for seed in seeds for quad in kind(seed).quads()}
