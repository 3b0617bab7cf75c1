"""The part of SPARQL that gets through a semantic.works authorization proxy."""
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tests.tools.quads import Quad

# The proxies know no \u escapes, and no comments.
ESCAPE = r"""\\[tbnrf\\"']"""
STRING = "|".join([*(rf"{q * 3}(?:{q}{{0,2}}(?:[^{q}\\]|{ESCAPE}))*{q * 3}" for q in "\"'"),
                   *(rf"{q}(?:[^{q}\\\n\r]|{ESCAPE})*{q}" for q in "\"'")])
IRI = r"""<[^<>"{}|^`\\\x00-\x20]*>"""
TOKEN = re.compile(rf"""(?:{STRING})(?:@[a-zA-Z0-9-]+|\^\^{IRI})?|{IRI}|[?$]\w+"""
                   r"""|\d*\.\d+(?:[eE][+-]?\d+)?|\w[\w:-]*|&&|\|\||[<>!]=|\^\^|\S""")
REFUSED = re.compile(r"""[#"'\\`]|(bif|sql):.*|DEFINE|OPTION|DESCRIBE|WITH|USING"""
                     r"|LOAD|CLEAR|DROP|CREATE|COPY|MOVE|ADD", re.IGNORECASE)
TERMS_KEPT_AFTER = {".": 0, ";": 1, ",": 2}
DECLARATION = re.compile(rf"\s*PREFIX\s+(\w+):\s*({IRI})", re.IGNORECASE)
# Only the names that both proxies and Virtuoso read right.
PREFIXED = re.compile(rf"{STRING}|{IRI}|(?<![\w?$])(\w+):(\w[\w-]*)")


class Unsupported(ValueError):
    pass


@dataclass(frozen=True)
class Operation:
    verb: str  # INSERT or DELETE
    template: list[Quad]
    where: str | None = None

    @property
    def variables(self) -> list[str]:
        return sorted({term for quad in self.template for term in quad if term[0] in "?$"})


def split_prologue(text: str) -> tuple[str, str]:
    end = 0
    while declaration := DECLARATION.match(text, end):
        end = declaration.end()
    return text[:end], text[end:]


def spelt_out(text: str) -> str:
    """The same request with whole IRIs in place of prefixed names."""
    prologue, rest = split_prologue(text)
    spaces = dict(DECLARATION.findall(prologue))
    return PREFIXED.sub(lambda name: f"{spaces[name[1]][:-1]}{name[2]}>" if name[1] in spaces
                        else name[0], rest) if spaces else text


def tokenize(text: str) -> list[str]:
    tokens = TOKEN.findall(text)
    for token in tokens:
        if REFUSED.fullmatch(token):
            raise Unsupported(f"cannot parse {token!r}: a comment, escape or extension")
    return tokens


def parse_update(text: str) -> list[Operation]:
    """Reads INSERT or DELETE, with DATA or a WHERE, over GRAPH blocks. It knows no prefixes."""
    tokens = tokenize(text)
    if any(token == "[" or token.startswith("_:") for token in tokens):
        raise Unsupported("blank node in an update")
    rest, operations = iter(tokens), []
    for verb in map(str.upper, rest):
        if verb not in ("INSERT", "DELETE"):
            raise Unsupported(f"expected INSERT or DELETE, not {verb!r}")
        operations.append(_operation(verb, rest))
        if next(rest, ";") != ";":
            raise Unsupported("expected ';' between operations")
    if not operations:
        raise Unsupported("empty update")
    return operations


def data_update(verb: str, quads: Iterable[Quad]) -> str:
    return f"{verb} DATA {_graph_blocks(quads)}"


def to_text(operation: Operation) -> str:
    if operation.where is None:
        return data_update(operation.verb, operation.template)
    return f"{operation.verb} {_graph_blocks(operation.template)} WHERE {{ {operation.where} }}"


def _graph_blocks(quads: Iterable[Quad]) -> str:
    by_graph = defaultdict(list)
    for *triple, graph in quads:
        by_graph[graph].append(" ".join(triple) + " .")
    blocks = (f"GRAPH {graph} {{ {' '.join(triples)} }}" for graph, triples in by_graph.items())
    return f"{{ {' '.join(blocks)} }}"


def _operation(verb: str, rest: Iterator[str]) -> Operation:
    token = next(rest, "")
    if token.upper() == "DATA":
        operation = Operation(verb, _template(_block(next(rest, ""), rest)))
        if operation.variables:
            raise Unsupported("variable in a data block")
        return operation
    template = _template(_block(token, rest))
    if next(rest, "").upper() != "WHERE":
        raise Unsupported("expected WHERE")
    return Operation(verb, template, " ".join(_block(next(rest, ""), rest)))


def _block(opening: str, rest: Iterator[str]) -> list[str]:
    """The tokens up to the matching brace."""
    if opening != "{":
        raise Unsupported(f"expected '{{', not {opening!r}")
    inside: list[str] = []
    depth = 1
    for token in rest:
        depth += (token == "{") - (token == "}")
        if depth == 0:
            return inside
        inside.append(token)
    raise Unsupported("unclosed block")


def _template(tokens: list[str]) -> list[Quad]:
    rest = iter(tokens)
    quads = []
    for keyword in rest:
        if keyword == ".":
            continue
        if keyword.upper() != "GRAPH":
            raise Unsupported(f"expected GRAPH, not {keyword!r}")
        graph = next(rest, "")
        quads += [(s, p, o, graph) for s, p, o in _triples(_block(next(rest, ""), rest))]
    if not quads:
        raise Unsupported("empty block")
    return quads


def _triples(tokens: list[str]) -> Iterator[list[str]]:
    terms: list[str] = []
    for token in tokens if tokens[-1:] == ["."] else [*tokens, "."]:
        if token in TERMS_KEPT_AFTER:
            if len(terms) != 3 or not all(term[0] in "<\"'?$" for term in terms):
                raise Unsupported("a GRAPH block is empty, or holds more than triples")
            yield terms
            terms = terms[:TERMS_KEPT_AFTER[token]]
        else:
            terms.append(token)
