"""Prints a synthetic person registry as N-Quads, shaped like a Flemish local-government store.

Each organisation's graph holds persons with an identifier node (the RRN) and a birth node.
The public graph holds their names and the mandates that point at them, never an RRN or a
birth date. Every name and number is made up.
"""
import argparse
import random
import sys
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tests.tools.quads import Quad, to_text
from tests.tools.vocabulary import (BIRTH, DATE, FAMILY, GENDER, GIVEN, IDENTIFIER, NAME, NOTATION,
                                    PERSON, TYPE, UUID)

FOAF = "http://xmlns.com/foaf/0.1/"
PERSOON = "http://data.vlaanderen.be/ns/persoon#"
MANDAAT = "http://data.vlaanderen.be/ns/mandaat#"
SEX = "http://publications.europa.eu/resource/authority/human-sex/"
XSD_DATE = "^^<http://www.w3.org/2001/XMLSchema#date>"
XSD_STRING = "^^<http://www.w3.org/2001/XMLSchema#string>"
PUBLIC = "<http://mu.semte.ch/graphs/public>"
FORENAMES = "Anna Bart Céline Dirk Els Fatima Geert Hilde Ines Jan Koen Lies Noël Piet Zoë".split()
STEMS = "Aer Bo Clae Cools Dub Goos Her Jans Lam Maes Mer Peet Smet Ver Wil Wout".split()
ENDS = "aert brechts ens ers ghem huis ing mans ois sens ssens tens".split()

Triple = tuple[str, str, str]


class Human(NamedTuple):
    number: str
    born: str
    male: bool
    given: str
    family: str


def new_human(rng: random.Random, taken: set[str]) -> Human:
    while True:
        year, month, day = rng.randint(1940, 2004), rng.randint(1, 12), rng.randint(1, 28)
        serial = rng.randint(1, 997)
        stem = f"{year % 100:02}{month:02}{day:02}{serial:03}"
        number = f"{stem}{97 - int(('2' if year >= 2000 else '') + stem) % 97:02}"
        if number not in taken:
            taken.add(number)
            return Human(number, f"{year}-{month:02}-{day:02}", serial % 2 == 1,
                         rng.choice(FORENAMES), rng.choice(STEMS) + rng.choice(ENDS))


def new_node(rng: random.Random, kind: str, rdf_class: str) -> tuple[str, list[Triple]]:
    key = str(uuid.UUID(int=rng.getrandbits(128), version=4))
    iri = f"<http://data.example.org/id/{kind}/{key}>"
    return iri, [(iri, TYPE, rdf_class), (iri, UUID, f'"{key}"')]


def names(rng: random.Random, person: str, human: Human) -> Iterator[Triple]:
    family = human.family + "s" if rng.random() < 0.1 else human.family
    if rng.random() < 0.95:
        yield person, FAMILY, f'"{family}"'
    if rng.random() < 0.9:
        yield person, GIVEN[0], f'"{human.given}"'
    if rng.random() < 0.3:
        yield person, NAME, f'"{human.given} {family}"'


def private_details(rng: random.Random, person: str, human: Human) -> Iterator[Triple]:
    node, triples = new_node(rng, "identificatoren", "<http://www.w3.org/ns/adms#Identifier>")
    yield from [*triples, (person, IDENTIFIER, node), (node, NOTATION, f'"{human.number}"')]
    if rng.random() < 0.7:
        yield person, GENDER[0], f"<{SEX}{'MALE' if human.male else 'FEMALE'}>"
    if rng.random() < 0.8:
        node, triples = new_node(rng, "geboortes", f"<{PERSOON}Geboorte>")
        yield from [*triples, (person, BIRTH[0], node)]
        yield node, DATE[0], f'"{human.born}"{XSD_DATE}'
    if rng.random() < 0.2:
        yield person, f"<{FOAF}mbox>", f"<mailto:{rng.getrandbits(40):x}@example.org>"


def record(rng: random.Random, graph: str, human: Human) -> list[Quad]:
    person, shown = new_node(rng, "personen", PERSON)
    shown += names(rng, person, human)
    quads = [(s, p, o, graph) for s, p, o in [*shown, *private_details(rng, person, human)]]
    if rng.random() < 0.5:
        mandate, triples = new_node(rng, "mandatarissen", f"<{MANDAAT}Mandataris>")
        triples.append((mandate, f"<{MANDAAT}isBestuurlijkeAliasVan>", person))
        quads += [(s, p, o, PUBLIC) for s, p, o in shown + triples]
    return quads


def replaced(quads: list[Quad], old: str, new: str) -> list[Quad]:
    return [(s, p, new if o == old else o, g) for s, p, o, g in quads]


class Mess:
    """The irregularities that real registries have, added to one clean record at a time."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.births: dict[str, list[Quad]] = {}

    def roughen(self, quads: list[Quad], graph: str, human: Human) -> list[Quad]:
        person, chance = quads[0][0], self.rng.random
        if chance() < 0.2:
            quads = replaced(quads, f'"{human.number}"', self.respell(human.number))
        if birth := next((o for _, p, o, _ in quads if p == BIRTH[0]), None):
            if chance() < 0.2:
                quads = replaced(quads, f'"{human.born}"{XSD_DATE}', f'"{human.born}"')
            quads = self.share_birth(quads, birth, human.born, graph)
        if chance() < 0.1:
            aliases = '"Pé \\"Junior\\""@nl', '"regel\\neen"', f'"alias"{XSD_STRING}'
            quads += [(person, NAME, alias, graph) for alias in aliases]
        if chance() < 0.1:
            staff = person.replace("personen", "personeelsnummers")
            quads += [(person, IDENTIFIER, staff, graph),
                      (staff, NOTATION, f'"P-{self.rng.getrandbits(32)}"', graph),
                      (person, f"<{FOAF}title>", '"burgemeester"@nl', graph)]
        if chance() < 0.03:
            quads = [quad for quad in quads if quad[:2] != (person, UUID)]
        if chance() < 0.1:
            archive = graph.replace("/mandaat", "/archief")
            quads += [(s, p, o, archive) for s, p, o, g in quads if g == graph]
        return quads

    def respell(self, number: str) -> str:
        dotted = f"{number[:2]}.{number[2:4]}.{number[4:6]}-{number[6:9]}.{number[9:]}"
        return self.rng.choice((f'"{dotted}"', f'"{int(number)}"', f'"{number}"{XSD_STRING}',
                                '""', '"00000000000"'))

    def share_birth(self, quads: list[Quad], birth: str, born: str, graph: str) -> list[Quad]:
        """Entry forms reuse any birth node that has the right date."""
        shared = self.births.setdefault(born, [quad for quad in quads if quad[0] == birth])
        others = [quad for quad in quads if quad[0] != birth]
        return replaced(others, birth, shared[0][0]) + [(s, p, o, graph) for s, p, o, _ in shared]


def make_persons(humans: int, seed: int = 1, messy: bool = False, duplicated: float = 0.2,
                 graphs: int = 300) -> Iterator[Quad]:
    rng = random.Random(seed)
    taken: set[str] = set()
    mess = Mess(rng)
    for _ in range(humans):
        human = new_human(rng, taken)
        copies = rng.choice((2, 2, 2, 2, 3, 3, 5)) if rng.random() < duplicated else 1
        for copy in range(copies):
            if copy == 0 or rng.random() < 0.85:
                graph = f"<http://mu.semte.ch/graphs/organizations/{rng.randrange(graphs)}/mandaat>"
            quads = record(rng, graph, human)
            yield from mess.roughen(quads, graph, human) if messy else quads


def write_persons(path: Path, humans: int, seed: int = 1, messy: bool = False) -> Path:
    path.write_text(to_text(make_persons(humans, seed, messy)), encoding="utf-8")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("humans", type=int, help="how many distinct people")
    parser.add_argument("--duplicated", type=float, default=0.2, help="share with several records")
    parser.add_argument("--graphs", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--messy", action="store_true", help="add real registries' irregularities")
    quads = make_persons(**vars(parser.parse_args()))
    sys.stdout.writelines(" ".join(quad) + " .\n" for quad in quads)


if __name__ == "__main__":
    main()
