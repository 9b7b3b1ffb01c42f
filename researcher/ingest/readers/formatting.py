"""Formatting that carries meaning, as plain text. Every reader writes it in the same way."""

STRUCK = "has struck-out text, which is not read"  # a note for the document
TICKED, UNTICKED = "☒", "☐"

_PLAIN = "0123456789+-−=()"
_RAISED = str.maketrans(_PLAIN + "n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ")
_RAISED_LETTERS = str.maketrans("abcdefghijklmnoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
_LOWERED = str.maketrans(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")


def raised(text: str) -> str:
    """So that 10⁶, $40² and $40ᵇ keep their values. Several letters stay as they are: "1st" is the same."""
    if len(text.strip()) == 1 and text.strip().isalpha():
        return text.translate(_RAISED_LETTERS)
    return text.translate(_RAISED) if any(map(str.isdigit, text)) else text


def lowered(text: str) -> str:
    return text.translate(_LOWERED)
