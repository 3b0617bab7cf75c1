"""The fastest bulk merge known for Virtuoso, as a speed baseline. Prints its groups and seconds.

It does only the store's share of the work: find equal notations, read the groups, rename the
losers and add owl:sameAs. It has no field selection, guards, journal or verification, and is
right only for `make_persons` data without --messy.
"""
import argparse
import time
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode
from urllib.request import Request, urlopen
from xml.etree import ElementTree

IDENTIFIER = "<http://www.w3.org/ns/adms#identifier>"
NOTATION = "<http://www.w3.org/2004/02/skos/core#notation>"
BIRTH = "<http://data.vlaanderen.be/ns/persoon#heeftGeboorte>"
SAME_AS = "<http://www.w3.org/2002/07/owl#sameAs>"
RESULTS = "{http://www.w3.org/2005/sparql-results#}"
GROUPS_PER_BATCH, CONNECTIONS, PAGE = 100, 2, 10000

GROUPS = f"""SELECT ?members {{ {{
  SELECT ?key (GROUP_CONCAT(STR(?person); separator=" ") AS ?members) {{
    GRAPH ?g {{ ?person {IDENTIFIER} ?node . ?node {NOTATION} ?key }} }}
  GROUP BY ?key HAVING (COUNT(DISTINCT ?person) > 1) ORDER BY ?key }} }}"""

Row = tuple[str, ...]  # A quad is graph, subject, predicate, object.
Group = list[str]


def term(element: ElementTree.Element) -> str:
    if element.tag == RESULTS + "uri":
        return f"<{element.text}>"
    datatype = element.get("datatype")
    return f'"{element.text}"' + (f"^^<{datatype}>" if datatype else "")


def blocks(quads: Iterable[Row]) -> list[str]:
    by_graph = defaultdict(list)
    for graph, *triple in quads:
        by_graph[graph].append(" ".join(triple) + " .")
    return [f"GRAPH {graph} {{ {' '.join(triples)} }}" for graph, triples in by_graph.items()]


def renames(groups: list[Group], quads: set[Row]) -> dict[str, str]:
    """The first person, identifier and birth of each group replace the others."""
    nodes = defaultdict(list)
    for _, person, predicate, node in sorted(quads):
        nodes[person, predicate].append(node)
    new = {}
    for group in groups:
        linked = [[node for person in group for node in nodes[person, link]]
                  for link in (IDENTIFIER, BIRTH)]
        for equals in [group, *linked]:
            new.update({lost: equals[0] for lost in equals[1:]})
    return new


class Client:
    def __init__(self, endpoint: str) -> None:
        self.endpoint = endpoint

    def post(self, body: str, content_type: str) -> bytes:
        headers = {"Content-Type": content_type, "Accept": "application/sparql-results+xml"}
        with urlopen(Request(self.endpoint, body.encode(), headers), timeout=120) as reply:
            return bytes(reply.read())

    def select(self, query: str) -> list[Row]:
        reply = self.post(urlencode({"query": query}), "application/x-www-form-urlencoded")
        rows = ElementTree.fromstring(reply).iter(RESULTS + "result")
        return [tuple(term(binding[0]) for binding in row) for row in rows]

    def quads_with(self, position: str, iris: Iterable[str]) -> set[Row]:
        values = f"VALUES ?{position} {{ {' '.join(iris)} }}"
        return set(self.select(f"SELECT ?g ?s ?p ?o {{ {values} GRAPH ?g {{ ?s ?p ?o }} }}"))

    def groups(self) -> list[Group]:
        groups: list[Group] = []
        while True:
            rows = self.select(f"{GROUPS} LIMIT {PAGE} OFFSET {len(groups)}")
            groups += [sorted(f"<{iri}>" for iri in set(members.strip('"').split()))
                       for members, in rows]
            if len(rows) < PAGE:
                return groups

    def merge(self, groups: list[Group]) -> None:
        quads = self.quads_with("s", [person for group in groups for person in group])
        new = renames(groups, quads)
        quads |= self.quads_with("s", {o for _, _, p, o in quads if p in (IDENTIFIER, BIRTH)})
        quads |= self.quads_with("o", new)
        removed = {quad for quad in quads if quad[1] in new or quad[3] in new}
        added: set[Row] = {(g, new.get(s, s), p, new.get(o, o)) for g, s, p, o in removed}
        added -= quads
        added |= {(g, s, SAME_AS, new[s]) for g, s, _, _ in removed if s in new}
        # Virtuoso 7.2.5 deletes typed literals only one graph at a time.
        typed = {quad for quad in removed if '"^^' in quad[3]}
        operations = [f"INSERT DATA {{ {' '.join(blocks(added))} }}",
                      f"DELETE DATA {{ {' '.join(blocks(removed - typed))} }}",
                      *(f"DELETE DATA {{ {block} }}" for block in blocks(typed))]
        self.post(" ;\n".join(operations), "application/sparql-update")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("endpoint")
    client = Client(parser.parse_args().endpoint)
    start = time.monotonic()
    groups = client.groups()
    batches = (groups[i:i + GROUPS_PER_BATCH] for i in range(0, len(groups), GROUPS_PER_BATCH))
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        list(pool.map(client.merge, batches))
    print(len(groups), f"{time.monotonic() - start:.3f}")


if __name__ == "__main__":
    main()
