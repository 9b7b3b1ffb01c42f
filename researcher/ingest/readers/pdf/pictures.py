"""Which pages show something that their text doesn't say: a photograph, a chart or a diagram."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from researcher.ingest.readers.pdf.drawing import Drawing, Edges

_SIZEABLE, _WHOLE = 0.04, 0.8  # shares of the page
_BULLET = 7  # points
_FEWEST_BARS = 3


class Picture(NamedTuple):
    """Equal to the same thing at the same place on another page."""

    edges: tuple[int, ...]
    size: int  # of an image's data; 0 for what is drawn
    page_area: float


def pictures_in(drawing: Drawing, page_area: float) -> set[Picture]:
    """An image behind the whole page is a background, or a scan that has been read already."""
    images = zip(drawing.images, drawing.image_bytes, strict=True)
    found = [(edges, size) for edges, size in images if area(edges) < _WHOLE * page_area]
    shapes = [edges for edges in drawing.shapes if _is_broad(edges) and area(edges) < _WHOLE * page_area]
    found += [(edges, 0) for edges in (*shapes, *_bars(drawing.boxes))]
    return {Picture(tuple(map(round, edges)), size, page_area) for edges, size in found}


def pictured(pages: Sequence[set[Picture]]) -> Iterator[int]:
    """What comes again on another page is a logo or an ornament."""
    counts = Counter(picture for pictures in pages for picture in pictures)
    for number, pictures in enumerate(pages, 1):
        own = [picture for picture in pictures if counts[picture] == 1]
        covered = sum(area(picture.edges) for picture in own if picture.size)
        if drawn := [picture.edges for picture in own if not picture.size]:
            lefts, bottoms, rights, tops = zip(*drawn, strict=True)
            covered += area((min(lefts), min(bottoms), max(rights), max(tops)))
        if own and covered > _SIZEABLE * own[0].page_area:
            yield number


def area(edges: Sequence[float]) -> float:
    return (edges[2] - edges[0]) * (edges[3] - edges[1])


def _is_broad(edges: Edges) -> bool:
    return min(edges[2] - edges[0], edges[3] - edges[1]) > _BULLET


def _bars(boxes: Sequence[Edges]) -> Iterator[Edges]:
    """A chart's bars stand side by side on one base, and differ in length, as a table's shading does not."""
    rounded = {(round(left), round(bottom), round(right), round(top)) for left, bottom, right, top in boxes}
    for base, end, side in ((1, 3, 0), (0, 2, 1)):
        groups: dict[tuple[int, int], list[Edges]] = defaultdict(list)
        for box in rounded:
            groups[box[base], box[side + 2] - box[side]].append(box)
        for bars in groups.values():
            if len(bars) >= _FEWEST_BARS and len({bar[end] for bar in bars}) >= max(
                _FEWEST_BARS, 0.7 * len(bars)
            ):
                breadth = bars[0][side + 2] - bars[0][side]
                steps = [b - a for a, b in pairwise(sorted(bar[side] for bar in bars))]
                if min(steps) > breadth and max(steps) < min(6 * breadth, 1.2 * min(steps) + 2):
                    yield from bars
