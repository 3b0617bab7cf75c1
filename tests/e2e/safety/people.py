"""Small made-up records, and the deltas that announce them."""
from tests.tools.vocabulary import (BIRTH, DATE, FAMILY, GIVEN, IDENTIFIER, NOTATION, PERSON, TYPE,
                                    UUID, bare)


def iri(name):
    return f"<http://example.org/{name}>"


def url(name):
    return bare(iri(name))


def number(serial):
    """A valid national number."""
    stem = f"710412{serial:03}"
    return f"{stem}{97 - int(stem) % 97:02}"


KEY, OTHER_KEY = number(123), number(125)
GENT, AALST, GENK, PUBLIC = map(iri, ("gent", "aalst", "genk", "public"))
KNOWS, HELD_BY, MBOX = map(iri, ("knows", "heldBy", "mbox"))


def person(name, graph, key=KEY, given="Lies", family="Proefmans", born=None, birth=None):
    """Of persons with as many links, the one whose name sorts first becomes the master."""
    self, identifier, birth = iri(name), iri(f"{name}-id"), iri(birth or f"{name}-birth")
    triples = [(self, TYPE, PERSON), (self, UUID, f'"{name}"'), (self, GIVEN[0], f'"{given}"'),
               (self, FAMILY, f'"{family}"'), (self, IDENTIFIER, identifier),
               (identifier, NOTATION, f'"{key}"')]
    if born:
        triples += [(self, BIRTH[0], birth), (birth, DATE[0], f'"{born}"')]
    return {(*triple, graph) for triple in triples}


def mandate(name, holder):
    return iri(name), HELD_BY, iri(holder), PUBLIC


def pair(first="a", second="b", key=KEY):
    """Two records with a mandate each; `first` wins, and its family name beats the other."""
    return (person(first, GENT, key, born="1971-04-12")
            | person(second, AALST, key, family="Proefmanss", born="1971-04-12")
            | {mandate(f"{first}-seat", first), mandate(f"{second}-seat", second)})


def pairs(count):
    return set().union(*(pair(f"a{n}", f"b{n}", number(n + 1)) for n in range(count)))


def strangers():
    return person("a", GENT) | person("b", AALST, given="Koen", family="Voorbeeld")


def values(quads, name, predicate):
    return {o for s, p, o, _ in quads if (s, p) == (iri(name), predicate)}


def persons(quads):
    return {bare(s).rpartition("/")[2] for s, p, o, _ in quads if (p, o) == (TYPE, PERSON)}


def delta(*names):
    def term(text):
        return {"type": "uri", "value": bare(text)}

    return [{"deletes": [], "inserts": [
        {"subject": term(iri(name)), "predicate": term(IDENTIFIER),
         "object": term(iri(f"{name}-id"))} for name in names]}]
