"""Which graphs are copies, and which belong together."""
import re
from collections.abc import Collection

from tests.tools.quads import Quad
from tests.tools.vocabulary import FORM_HISTORY, TYPE, bare

COPY = re.compile(r"http://redpencil\.data\.gift/id/deltas/producer/.*"
                  r"|http://mu\.semte\.ch/graphs/landing-zone/.*"
                  r"|http://eredienst-mandatarissen-consumer/temp"
                  r"|.*(/graphs/besluiten-consumed|-tmp|/working|/batch)")
ORGANISATION = re.compile(r"<http://mu\.semte\.ch/graphs/organizations/[^/>]+")


def in_copies(quads: Collection[Quad]) -> set[Quad]:
    histories = {s for s, p, o, _ in quads if (p, o) == (TYPE, FORM_HISTORY)}
    copies = {g for g in {quad[3] for quad in quads} if g in histories or COPY.fullmatch(bare(g))}
    return {quad for quad in quads if quad[3] in copies}


def circles(graphs: Collection[str]) -> list[set[str]]:
    """The graphs of each organisation together, and every other graph alone."""
    found: dict[str, set[str]] = {}
    for graph in graphs:
        organisation = ORGANISATION.match(graph)
        found.setdefault(organisation[0] if organisation else graph, set()).add(graph)
    return list(found.values())
