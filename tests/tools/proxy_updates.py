"""How each kind of proxy turns one update into the updates that its store receives.

Each is a generator, so a WHERE is evaluated only after the updates before it have been sent.
"""
from collections.abc import Iterator
from typing import Any

from tests.tools.quads import Quad
from tests.tools.sparql_syntax import Operation, data_update, to_text
from tests.tools.store import Store

BATCH_QUADS, BATCH_CHARACTERS = 100, 8000
ESCAPES = str.maketrans({"\\": r"\\", '"': r'\"', "\n": r"\n", "\r": r"\r"})


def mu_auth(operations: list[Operation], store: Store) -> Iterator[str]:
    """Evaluates every WHERE first, then sends one update for each verb, in order of appearance."""
    by_verb: dict[str, list[Quad]] = {}
    for operation in operations:
        # It ignores the WHERE of a template without variables.
        quads = _evaluate(operation, store) if operation.variables else operation.template
        by_verb.setdefault(operation.verb, []).extend(quads)
    return (data_update(verb, quads) for verb, quads in by_verb.items() if quads)


def sparql_parser(operations: list[Operation], store: Store) -> Iterator[str]:
    """Runs the operations in turn, each in small batches."""
    for operation in operations:
        batch: list[Quad] = []
        characters = 0
        for quad in _evaluate(operation, store):
            batch.append(quad)
            characters += sum(map(len, quad))
            if len(batch) == BATCH_QUADS or characters >= BATCH_CHARACTERS:
                yield data_update(operation.verb, batch)
                batch, characters = [], 0
        if batch:
            yield data_update(operation.verb, batch)


def truncated(operations: list[Operation], share: float) -> list[Operation]:
    """The first `share` of an update: what a store that fails on the way has done."""
    left = int(share * sum(len(operation.template) for operation in operations))
    kept = []
    for operation in operations:
        if left > 0:
            kept.append(Operation(operation.verb, operation.template[:left], operation.where))
        left -= len(operation.template)
    return kept


def transparent(operations: list[Operation], _: Store) -> Iterator[str]:
    return map(to_text, operations)


def _evaluate(operation: Operation, store: Store) -> list[Quad]:
    """Values make the trip through JSON results, and lose there what the store leaves out."""
    if operation.where is None:
        return operation.template
    selected = " ".join(operation.variables) or "*"
    quads = []
    for row in store.select(f"SELECT DISTINCT {selected} WHERE {{ {operation.where} }}"):
        bound = {sign + name: _term(value) for name, value in row.items() for sign in "?$"}
        for pattern in operation.template:
            s, p, o, g = (bound.get(term, term) for term in pattern)
            if not any(term[0] in "?$" for term in (s, p, o, g)):
                quads.append((s, p, o, g))
    return list(dict.fromkeys(quads))


def _term(binding: dict[str, Any]) -> str:
    if binding["type"] in ("uri", "bnode"):
        return f"<{binding['value']}>"
    text = f'"{binding["value"].translate(ESCAPES)}"'
    if "xml:lang" in binding:
        return f"{text}@{binding['xml:lang']}"
    return f"{text}^^<{binding['datatype']}>" if "datatype" in binding else text
