"""A review as CSV: a row for each document, with the values first and then what each rests on."""

import csv
import io

from researcher.core.plain_text import inert
from researcher.export.blocks import percent, quotations
from researcher.export.review import Review, shown

_DETAILS = ("confidence", "where", "clause")


def review_csv(review: Review) -> str:
    writer, names = csv.writer(text := io.StringIO()), [column.name for column in review.columns]
    details = (f"{name}: {detail}" for name in names for detail in _DETAILS)
    writer.writerow(map(inert, ["file", *names, *details, "notes"]))
    for row in review.rows:
        cells = [row.name, *map(shown, row.cells)]
        for answer in row.cells:
            own = list(quotations(answer))
            places = "; ".join(dict.fromkeys(each.place for each in own if each.place))
            cells += [percent(answer.confidence), places, " ".join(each.text for each in own)]
        writer.writerow(map(inert, [*cells, "; ".join(row.notes)]))
    return text.getvalue()
