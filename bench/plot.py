"""Draws, as SVG, each time that has a peer and a target: a bar from 1 to its ratio."""
import math
from html import escape

from bench.harness import Row

LEFT, WIDTH, RIGHT, TOP, STEP = 520, 330, 50, 48, 18
TICKS = [0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20]
MET, MISSED = "#2a7ab0", "#d1495b"


def _x(ratio: float) -> int:
    """On a logarithmic axis; a ratio beyond it stops at its end."""
    share = math.log(ratio / TICKS[0]) / math.log(TICKS[-1] / TICKS[0])
    return round(LEFT + WIDTH * min(max(share, 0), 1))


def _text(x: int, y: int, text: str, anchor: str = "end") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _bar(y: int, title: str, row: Row, ratio: float, target: float) -> list[str]:
    start, end = sorted([_x(1), _x(ratio)])
    return [_text(LEFT - 8, y + 10, f"{title}: {row.work}, {row.size:,} / {row.peer_name}"),
            f'<rect x="{start}" y="{y + 1}" width="{max(end - start, 1)}" height="11" '
            f'fill="{MET if row.is_met else MISSED}"/>',
            f'<path d="M{_x(target)} {y - 1}v15" stroke="#000" stroke-width="2"/>',
            _text(LEFT + WIDTH + RIGHT - 8, y + 10, f"{ratio:.2f}")]


def draw(rows: list[tuple[str, Row]]) -> str:
    bars = [(title, row, row.ratio, row.target) for title, row in rows
            if row.ratio and row.target and row.unit in ("s", "ms")]
    width, height = LEFT + WIDTH + RIGHT, TOP + STEP * len(bars) + 8
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
             f'width="{width}" font-family="sans-serif" font-size="11">',
             f'<rect width="{width}" height="{height}" fill="#fff"/>',
             _text(width - 8, 16, "Our time / the peer's. Left is faster. A black mark is the "
                                  "target, and a red bar misses it.")]
    for tick in TICKS:
        parts += [f'<path d="M{_x(tick)} {TOP - 6}V{height - 6}" stroke="#ddd"/>',
                  _text(_x(tick), TOP - 10, f"{tick:g}", "middle")]
    for number, bar in enumerate(bars):
        parts += _bar(TOP + STEP * number, *bar)
    return "\n".join([*parts, "</svg>\n"])
