"""What the picker scores. A stretch of tokens has the mean of its tokens' scores."""

CHOICES = {
    "operation": (
        *("none", "missing", "cell", "difference", "growth", "share", "ratio", "product", "cagr"),
        *("sum", "average", "highest", "lowest", "which highest", "which lowest"),
    ),
    "pooling": ("added", "averaged"),  # of an operand with several cells
    # For a table of records:
    "query": ("none", "count", "distinct", "sum", "average", "rows"),
    "rank": ("", "highest", "lowest", "latest", "earliest"),
    "period": ("", "month", "quarter", "year"),
}
OF_TWO = ("difference", "growth", "share", "ratio", "product", "cagr")
# Each is one column of the records, or none.
ROLES = ("measure", "by", "show", "bound", "when")
# Of rows and columns; of the question's words; of a column's values.
_MARKS = ("first", "second", "lacking", "is", "is not")
_NAMES = [*(f"{name} {option}" for name, options in CHOICES.items() for option in options), *ROLES, *_MARKS]
CHANNELS = {name: n for n, name in enumerate(_NAMES)}
