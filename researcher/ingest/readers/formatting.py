"""Formatting that carries meaning, as plain text. Every reader writes it in the same way."""

STRUCK = "has struck-out text, which is not read"  # a note for the document
TICKED, UNTICKED = "☒", "☐"

_PLAIN = "0123456789+-−=()"
_RAISED = str.maketrans(_PLAIN + "n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ")
_LOWERED = str.maketrans(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")


def raised(text: str) -> str:
    """So that 10⁶ and $40² keep their values. Letters stay as they are: "1st" means the same."""
    return text.translate(_RAISED) if any(map(str.isdigit, text)) or text == "n" else text


def lowered(text: str) -> str:
    return text.translate(_LOWERED)
