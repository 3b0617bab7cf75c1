"""Made-up persons and deltas, for tests that build their own small registry."""
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from tests.tools.quads import Quad
from tests.tools.vocabulary import (FAMILY, GIVEN, IDENTIFIER, NOTATION, PERSON, SAME_AS, TYPE,
                                    UUID, bare)

BASE = "http://example.org/"


def iri(name: str) -> str:
    return f"<{BASE}{name}>"


def role_graph(organisation: int, role: str) -> str:
    return f"<http://mu.semte.ch/graphs/organizations/{organisation}/{role}>"


def typed(text: str, xsd_name: str) -> str:
    return f'"{text}"^^<http://www.w3.org/2001/XMLSchema#{xsd_name}>'


def rrn(serial: int) -> str:
    """A valid national number, another for each serial."""
    days, number = divmod(serial, 997)
    stem = int(f"{date(1971, 4, 12) + timedelta(days):%y%m%d}{number + 1:03}")
    return f"{stem}{97 - stem % 97:02}"


def person(name: str, key: str = rrn(0), graph: str = "gent", given: str = "Lies",
           family: str = "Proefmans") -> list[Quad]:
    """The texts are put between quotes as they are."""
    me, node = iri(name), iri(f"{name}-id")
    triples = [(me, TYPE, PERSON), (me, UUID, f'"{name}"'), (me, GIVEN[0], f'"{given}"'),
               (me, FAMILY, f'"{family}"'), (me, IDENTIFIER, node), (node, NOTATION, f'"{key}"')]
    return [(s, p, o, iri(graph)) for s, p, o in triples]


def pair(serial: int = 0) -> list[Quad]:
    """Two records of one person; `b<serial>` is retired into `a<serial>`."""
    return person(f"a{serial}", rrn(serial)) + person(f"b{serial}", rrn(serial), "aalst")


def pairs(count: int) -> list[Quad]:
    return [quad for serial in range(count) for quad in pair(serial)]


def retired(quads: Iterable[Quad]) -> set[str]:
    """The names that `person` was given, of those that have been merged away."""
    names = {bare(s).removeprefix(BASE) for s, p, _, _ in quads if p == SAME_AS}
    return {name for name in names if not name.endswith("-id")}


def renamed(quads: Iterable[Quad], names: dict[str, str]) -> list[Quad]:
    return [(names.get(s, s), names.get(p, p), names.get(o, o), names.get(g, g))
            for s, p, o, g in quads]


def delta(inserts: Iterable[Quad], genesis: bool = False) -> Any:
    """What the delta notifier posts, in format v0.0.1 or v0.0.0-genesis."""
    if genesis:
        triples = [dict(zip("spo", map(bare, quad))) for quad in inserts]
        return {"delta": {"inserts": triples, "deletes": []}}
    parts = "subject", "predicate", "object", "graph"
    quads = [{part: {"type": "uri" if term[0] == "<" else "literal", "value": bare(term)}
              for part, term in zip(parts, quad)} for quad in inserts]
    return [{"inserts": quads, "deletes": []}]
