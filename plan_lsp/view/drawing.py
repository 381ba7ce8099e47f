"""The renderer: cards, edges and phases as SVG. How they are coloured is in page/picture.css."""

from collections.abc import Iterable
from functools import lru_cache

from plan_lsp.view.cards import Card
from plan_lsp.view.folding import Point
from plan_lsp.view.layout import Box, Direction
from plan_lsp.view.lettering import clipped, escape, width_of, wrapped
from plan_lsp.wording import counted

_TITLE_SIZE, _LINE_HEIGHT, _SMALL_SIZE = 13, 17, 11
_ARROW = 8

# Each is drawn around (0, 0), so that a status shows without its colour.
_RING = "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0"
_ICONS = {
    "todo": f'<path d="{_RING}"/>',
    "ready": '<path class="solid" d="M-3-4.5L4.5 0L-3 4.5z"/>',
    "doing": f'<path d="{_RING}"/><path class="solid" d="M0-5a5 5 0 0 1 0 10z"/>',
    "done": '<path d="M-5 0.5l3.5 3.5L5-4"/>',
    "blocked": f'<path d="{_RING}M-3.5 3.5l7-7"/>',
    "failed": '<path d="M-4-4l8 8M4-4l-8 8"/>',
    "dropped": '<path d="M-5 0h10"/>',
    "question": '<path d="M-3-2.5a3 3 0 1 1 4.5 2.600Q0 1 0 2.300M0 5v0.1"/>',
    "milestone": '<path d="M0-5.5L5.5 0L0 5.5L-5.5 0z"/>',
}


def icon(card: Card, x: float, y: float) -> str:
    name = card.type if card.type != "task" and card.state != "done" else card.state
    return f'<g class="icon" transform="translate({x:g} {y:g})">{_ICONS[name]}</g>'


def classes_of(card: Card) -> str:
    return f"{card.type} {card.state}{' critical' * card.critical}"


def spoken(card: Card) -> str:
    """All that the card shows, in words."""
    facts = [card.state_name, card.owners, card.estimate, "on the critical path" * card.critical]
    return "\n".join([card.title, ", ".join(filter(None, facts)), *(": ".join(each) for each in card.problems)])


@lru_cache(maxsize=4096)
def card_markup(card: Card, box: Box, across: bool, handles: bool) -> str:
    x, y, width, height = box
    grips = ""
    if handles:
        port = (width, height / 2) if across else (width / 2, height)
        grips = (
            f'<circle class="port" cx="{port[0]:g}" cy="{port[1]:g}" r="7"/>'
            f'<path class="grip" d="M{width + 3:g} {height - 11:g}v14h-14z"/>'
        )
    return (
        f'<g id="{card.key}" class="card {classes_of(card)}" role="option" data-id="{escape(card.ref or "")}" '
        f'data-box="{x:g} {y:g} {width:g} {height:g}" transform="translate({x:g} {y:g})">'
        f"{_face(card, width, height)}{grips}</g>"
    )


@lru_cache(maxsize=4096)
def _face(card: Card, width: float, height: float) -> str:
    inset = 13 if card.type == "task" else 24
    room = width - 2 * inset
    lines = wrapped(card.title, room, _TITLE_SIZE, max(1, int(height - 44) // _LINE_HEIGHT))
    title = "".join(
        f'<text class="name" x="{inset}" y="{26 + n * _LINE_HEIGHT}">{escape(line)}</text>'
        for n, line in enumerate(lines)
    )
    base = height - 14
    state_width = 17 + width_of(card.state_name, _SMALL_SIZE)
    pill = f'<rect class="pill" x="{inset - 4}" y="{base - 13:g}" width="{state_width + 9:.0f}" height="18" rx="9"/>'
    estimate = f" · {card.estimate}" if card.owners and card.estimate else card.estimate
    owners = clipped(card.owners, room - state_width - 12 - width_of(estimate, _SMALL_SIZE), _SMALL_SIZE)
    return (
        f"<title>{escape(spoken(card))}</title>{outline(card.type, width, height)}{title}"
        f'<g class="state">{pill}{icon(card, inset + 6, base - 4)}'
        f'<text x="{inset + 16}" y="{base:g}">{card.state_name}</text></g>'
        f'<text class="facts" x="{width - inset:g}" y="{base:g}">{escape(owners + estimate)}</text>'
        f"{_badge(card, width - inset + 3)}"
    )


def outline(type: str, width: float, height: float) -> str:
    """Twice over: a ground that hides the edges behind it, and a tint."""
    if type == "question":
        corners = (
            f"0 {height / 2:g} 16 0 {width - 16:g} 0 {width:g} {height / 2:g} {width - 16:g} {height:g} 16 {height:g}"
        )
        shape = f'polygon points="{corners}"'
    else:
        shape = f'rect width="{width:g}" height="{height:g}" rx="{34 if type == "milestone" else 8}"'
    return f'<{shape} class="ground"/><{shape} class="outline"/>'


def _badge(card: Card, right: float) -> str:
    """The count of its worst kind of problem."""
    severities = [severity for severity, _ in card.problems]
    if not severities:
        return ""
    worst = next((each for each in ("error", "warning") if each in severities), "note")
    label = counted(severities.count(worst) or len(severities), worst)
    width = round(width_of(label, 10)) + 14
    return (
        f'<g class="badge {worst}"><rect x="{right - width:g}" y="-8" width="{width}" height="16" rx="8"/>'
        f'<text x="{right - width / 2:g}" y="3.5">{label}</text></g>'
    )


def direct_route(tail: Box, head: Box, direction: Direction) -> tuple[Point, ...]:
    """For an edge of a card that was moved by hand."""
    if direction == "LR":
        (x1, y1), (x2, y2) = (tail.x + tail.width, tail.y + tail.height / 2), (head.x, head.y + head.height / 2)
        bend = max(40, abs(x2 - x1) / 2)
        return (x1, y1), (x1 + bend, y1), (x2 - bend, y2), (x2, y2)
    (x1, y1), (x2, y2) = (tail.x + tail.width / 2, tail.y + tail.height), (head.x + head.width / 2, head.y)
    bend = max(40, abs(y2 - y1) / 2)
    return (x1, y1), (x1, y1 + bend), (x2, y2 - bend), (x2, y2)


@lru_cache(maxsize=4096)
def edge_markup(tail: str, head: str, route: tuple[Point, ...], classes: str, across: bool) -> str:
    # The line stops at the foot of the arrow, which always meets its card squarely.
    (x, y), (dx, dy) = route[-1], (_ARROW, 0) if across else (0, _ARROW)
    points = [*route[:-2], *((px - dx, py - dy) for px, py in route[-2:])]
    start, *rest = (f"{px:g} {py:g}" for px, py in points)
    line = f"M{start}C{' '.join(rest)}"
    xs, ys = zip(*route, strict=True)
    box = f"{min(xs):g} {min(ys):g} {max(xs) - min(xs):g} {max(ys) - min(ys):g}"
    wings = "l-8 -4v8z" if across else "l-4 -8h8z"
    return (
        f'<g id="{tail}-{head}" class="edge{classes}" data-box="{box}">'
        f'<path class="reach" d="{line}"/><path class="line" d="{line}"/>'
        f'<path class="arrow" d="M{x:g} {y:g}{wings}"/></g>'
    )


def around(boxes: Iterable[Box], margin: float = 0, top: float = 0) -> Box:
    boxes = list(boxes) or [Box(0, 0, 0, 0)]
    x, y = min(box.x for box in boxes) - margin, min(box.y for box in boxes) - margin - top
    right, bottom = max(box.x + box.width for box in boxes), max(box.y + box.height for box in boxes)
    return Box(x, y, right + margin - x, bottom + margin - y)


def phase_markup(key: str, title: str, progress: str, box: Box) -> str:
    x, y, width, height = box
    room = width - 36 - width_of(progress, _SMALL_SIZE) - 10
    return (
        f'<g id="{key}" class="phase"><title>{escape(title)}</title>'
        f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="14"/>'
        f'<text class="name" x="{x + 18:g}" y="{y + 23:g}">{escape(clipped(title, room, _TITLE_SIZE))}</text>'
        f'<text class="facts" x="{x + width - 18:g}" y="{y + 23:g}">{progress}</text></g>'
    )
