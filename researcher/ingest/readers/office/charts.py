"""The figures behind a chart, as a table with a row for each category and a column for each series."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from researcher.core.document import Table
from researcher.ingest import limits
from researcher.ingest.readers.grids.tables import tidied
from researcher.ingest.readers.office.package import ON, Element, attribute, find, local
from researcher.ingest.structure.tree import Block, Verbatim, tidy

Points = dict[int, str]  # by their place in the series
CellsOf = Callable[[str], list[str]]  # of a reference such as "Sales!$B$2:$B$5"


def chart_table(titles: Iterable[str], rows: Iterable[Sequence[str]], page: int | None = None) -> list[Block]:
    """`titles` are the chart's and its axes'. The first row is the header."""
    caption = ": ".join(filter(None, ("Chart", "; ".join(filter(None, map(tidy, titles))))))
    header, *body = map(tidied, rows)
    return [Verbatim(caption, page), Table(header, tuple(filter(any, body)), page, caption)]


class Chart:
    """One of Office's, of the old kinds or the new, such as a waterfall."""

    def __init__(self, space: Element, text_of: Callable[[Element], str], cells_of: CellsOf) -> None:
        self._space, self._text_of, self._cells_of = space, text_of, cells_of
        self._is_from_1904 = attribute(space, "date1904") in ON
        self._data = {data.get("id"): data for data in space.iter("{*}data")}

    def blocks(self, page: int | None) -> Iterator[Block]:
        """Nothing if the file holds none of its figures."""
        axes = self._space.iter("{*}catAx", "{*}dateAx", "{*}valAx", "{*}axis")
        across, *others = [self._text(find(axis, "title")) for axis in sorted(axes, key=_rank)] or [""]
        titles = [self._text(find(self._space, "chart/title")), *others]
        shared: dict[tuple[tuple[int, str], ...], list[tuple[str, Points]]] = {}
        for n, series in enumerate(self._space.iter("{*}ser", "{*}series"), 1):
            source = self._data.get(attribute(series, "dataId"), series)
            name = self._text(find(series, "tx")) or f"Series {n}"
            labels = self._points(next(source.iterchildren("{*}cat", "{*}xVal", "{*}strDim"), None))
            for values in source.iterchildren("{*}val", "{*}yVal", "{*}numDim", "{*}bubbleSize"):
                if points := self._points(values):
                    own = f"{name} size" if local(values) == "bubbleSize" else name
                    shared.setdefault(tuple(labels.items()), []).append((own, points))
        for categories, columns in shared.items():
            labels = dict(categories)
            places = sorted({place for _, points in columns for place in points})
            limits.check(len(places) * len(columns), limits.CELLS, "cells")
            rows = (
                [labels.get(n, str(n + 1)), *(points.get(n, "") for _, points in columns)] for n in places
            )
            yield from chart_table(titles, [[across, *(name for name, _ in columns)], *rows], page)

    def _text(self, holder: Element | None) -> str:
        if holder is None:
            return ""
        stored = " ".join(value.text or "" for value in holder.iter("{*}v"))
        return self._text_of(holder) or " ".join(self._points(holder).values()) or stored

    def _points(self, source: Element | None) -> Points:
        if source is None:
            return {}
        levels = [self._level(level) for level in list(source.iter("{*}lvl")) or [source]]
        # The cells have their formatting, and some programs store no copy of them with the chart.
        if len(levels) == 1 and (cells := self._cells_of(source.findtext(".//{*}f") or "")):
            return {n: text for n, text in enumerate(cells) if text}
        points, reached = {}, [""] * len(levels)
        for place in sorted(set[int]().union(*levels)):  # an outer category is given at its first place alone
            reached = [level.get(place, last) for level, last in zip(levels, reached, strict=True)]
            points[place] = " ".join(filter(None, reversed(reached)))
        return points

    def _level(self, level: Element) -> Points:
        from researcher.ingest.readers.grids.cell_values import shown

        code = level.findtext(".//{*}formatCode") or level.get("formatCode")
        is_numeric = code or next(level.iter("{*}numCache", "{*}numLit"), None) is not None
        points = {}
        for point in level.iter("{*}pt"):
            text = point.findtext("{*}v") or point.text or ""
            with suppress(ValueError):  # such as "#N/A"
                own = point.get("formatCode") or code or "General"
                text = shown(float(text), own, is_from_1904=self._is_from_1904) if is_numeric else text
            points[int(point.get("idx", "0"))] = text
        return points


def _rank(axis: Element) -> tuple[bool, bool]:
    """The axis of the categories comes first, or where there are none, the level one."""
    return local(axis) == "valAx", attribute(axis, "axPos") in ("l", "r")
