"""RDF as sets of quads. A term is its N-Quads text, and the default graph is the empty string."""
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

Quad = tuple[str, str, str, str]
Source = Path | Iterable[Quad]

SYNTAXES = {".trig": "trig", ".ttl": "turtle"}
LINE = re.compile(r'(\S+) (\S+) ("(?:[^"\\]|\\.)*"\S*|\S+) ?(\S*) \.$')


def parse(text: str | bytes, syntax: str = "nquads") -> set[Quad]:
    """Goes through serdi, so that equal terms have equal text whoever wrote them."""
    output = subprocess.run(["serdi", "-b", "-i", syntax, "-o", "nquads", "-"],
                            input=text.encode() if isinstance(text, str) else text,
                            stdout=subprocess.PIPE, check=True).stdout
    return {_split(line) for line in output.decode().split("\n") if line}


def read(path: Path) -> set[Quad]:
    """Reads N-Quads or, by extension, TriG or Turtle."""
    return parse(path.read_bytes(), SYNTAXES.get(path.suffix, "nquads"))


def to_text(quads: Iterable[Quad]) -> str:
    return "".join(" ".join(filter(None, quad)) + " .\n" for quad in quads)


def as_nquads(source: Source) -> bytes:
    if not isinstance(source, Path):
        return to_text(sorted(source)).encode()
    return as_nquads(read(source)) if source.suffix in SYNTAXES else source.read_bytes()


def _split(line: str) -> Quad:
    match = LINE.match(line)
    if not match:
        raise ValueError(f"not a quad: {line}")
    subject, predicate, value, graph = map(sys.intern, match.groups())
    return subject, predicate, value, graph
