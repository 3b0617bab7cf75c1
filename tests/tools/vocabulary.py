"""The terms of the default profile, and the text inside a term."""
import re

TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
PERSON = "<http://www.w3.org/ns/person#Person>"
UUID = "<http://mu.semte.ch/vocabularies/core/uuid>"
SAME_AS = "<http://www.w3.org/2002/07/owl#sameAs>"
IDENTIFIER = "<http://www.w3.org/ns/adms#identifier>"
NOTATION = "<http://www.w3.org/2004/02/skos/core#notation>"
FAMILY = "<http://xmlns.com/foaf/0.1/familyName>"
NAME = "<http://xmlns.com/foaf/0.1/name>"
FOAF_GIVEN = "<http://xmlns.com/foaf/0.1/givenName>"
MODIFIED = "<http://purl.org/dc/terms/modified>"
CREATED = "<http://purl.org/dc/terms/created>"
POSSIBLE_DUPLICATE = "<http://mu.semte.ch/vocabularies/ext/possibleDuplicate>"
FORM_HISTORY = "<http://mu.semte.ch/vocabularies/ext/FormHistory>"
TOMBSTONE, DELETED, FORMER_TYPE = (f"<http://www.w3.org/ns/activitystreams#{name}>"
                                   for name in ("Tombstone", "deleted", "formerType"))

# Stores spell this namespace in two ways, so each of these is a pair.
GIVEN, GENDER, BIRTH, DATE = (
    tuple(f"<{scheme}://data.vlaanderen.be/ns/persoon#{name}>" for scheme in ("http", "https"))
    for name in ("gebruikteVoornaam", "geslacht", "heeftGeboorte", "datum"))


def lexical(term: str) -> str:
    text = term[1:term.rindex('"')] if term[0] == '"' else term
    return re.sub(r"\\u([0-9A-F]{4})", lambda code: chr(int(code[1], 16)), text)


def bare(iri: str) -> str:
    return iri[1:-1]
