"""Questions with a formula in them, put together at random, in words and in signs."""

import random
import re
from collections.abc import Sequence

from training.figures.templates import (
    Piece,
    Pieces,
    asked,
    by_kind,
    filled,
    listed,
    periods,
    with_asides,
    wordings,
)

_SIGNS = {
    "plus": ("+",),
    "minus": ("-", "-", "−", "–"),
    "times": ("*", "*", "x", "×"),
    "over": ("/", "/", "/", "÷"),
}
_WORDS = {
    "plus": ("plus", "plus", "added to"),
    "minus": ("minus", "less", "less", "after deducting", "take away"),
    "times": ("times", "multiplied by"),
    "over": ("divided by", "divided by", "over", "relative to"),
    "percent": (
        "as a % of",
        "as a percentage of",
        "as a percent of",
        "as a share of",
        "as % of",
        "in percent of",
    ),
}
_GROUPS = (
    "the [group sum of] {A} [plus and] {B}",
    "the [group total of] {A} [plus and] {B}",
    "the [group difference between] {A} [minus and] {B}",
)
_RATIOS = ("the ratio of {A} [over to] {B}", "{A} [over to] {B} ratio", "{A} [over per] dollar of {B}")
_NEAR = (
    "[average average] {A}",
    "[average avg] {A}",
    "the [average average] of opening and closing {A}",
    "[average average] {A} between {old} and {new}",
    "[average average] {A} between {old} and {new}",
    "[average mean] {A} over {years}",
    "[average average] of {years} {A}",
    "[change change] in {A}",
    "[change change] in {A} between {old} and {new}",
    "the [change increase] in {A} from {old} to {new}",
    "{A} [growth growth]",
)
_DATED = ("{when} {A}", "{when} {A}", "{A} in {when}", "{A} for {when}", "{A} at the end of {when}")
_OTHER_PERIODS = (
    "Q{q} {y}",
    "Q{q} FY{y}",
    "the second quarter of {y}",
    "31 March {y}",
    "December 31, {y}",
    "H1 {y}",
    "the year ended June 30, {y}",
)
_NUMBERS = ("365", "365", "100", "360", "1", "2", "12", "0.5", "1,000", "21%")
_QUALIFIERS = ("total", "net", "adjusted", "unadjusted", "reported", "gross", "underlying", "consolidated")
_OF_YEARS = ("change", "growth", "cagr", "average", "sum")
_OF_TWO = ("minus", "percent", "percent of", "over", "times")
_WITH_NONE = ("year highest", "year lowest", "row highest", "row lowest", "highest", "lowest")
_KINDS = (
    ("cell",) * 12 + _OF_YEARS * 2 + _OF_TWO + _WITH_NONE + ("sum of", "average of", "owners", *["other"] * 4)
)


class Expressions:
    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._ways = [way for ways in by_kind("items").values() for way in ways]
        self._labels: Sequence[str] = self._ways

    def question(self, labels: Sequence[str]) -> tuple[str, Pieces]:
        """With what kind of question it is, unless that depends on what the tables state."""
        chance, self._labels = self._chance, labels
        kind, year = chance.choice(_KINDS), chance.randint(2008, 2029)
        is_measure, is_compound = (
            chance.random() < 0.35,
            chance.random() < 0.2 and kind in ("cell", *_OF_YEARS),
        )
        name = chance.choice(wordings("measures")) if is_measure else self._name()
        subject = self._compound(name, year if kind == "cell" else 0) if is_compound else self._item(name)
        is_dated = any(piece.role == "period" for piece in subject)
        pieces = self._asked(kind, subject, [] if is_dated else [year - 2, year - 1, year])
        is_defined = is_measure and kind != "other" and kind not in _WITH_NONE and chance.random() < 0.6
        if is_defined:
            pieces = self._with_definitions(pieces, name, year)
        if kind in _WITH_NONE:
            pieces = [Piece(piece.text) for piece in pieces]
        if chance.random() < 0.45:
            pieces = with_asides(pieces, [name, *self._ways], chance)
        if kind == "cell" and not is_compound and not is_defined:
            return "" if is_measure else "stated", pieces
        return "other" if kind == "other" else "computed", pieces

    def of_several_steps(self, labels: Sequence[str], years: Sequence[int]) -> Pieces:
        chance, self._labels, years = self._chance, labels, sorted(years) if len(years) > 1 else [2019, 2020]
        if chance.random() < 0.5:
            return self._asked(chance.choice(_OF_YEARS), self._compound(self._name(), 0), years)
        name = chance.choice(
            [each for each in wordings("measures") if re.search("(?i)turn|days|return|cycle", each)]
        )
        pieces = self._asked("cell", self._item(name), years)
        return self._with_definitions(pieces, name, years[-1], depth=2) if chance.random() < 0.5 else pieces

    def _asked(self, kind: str, subject: Pieces, years: Sequence[int]) -> Pieces:
        chance = self._chance
        slots = {"A": subject, "B": self._item(self._name())}
        slots["list"] = listed([self._name() for _ in range(chance.randint(2, 4))])
        if years and (chance.random() < 0.9 or kind == "cagr"):
            slots |= periods(years[-1:], chance) | periods(years[-chance.randint(2, 3) :], chance)
            if chance.random() < 0.1:
                slots["when"] = [
                    Piece(chance.choice(_OTHER_PERIODS).format(q=chance.randint(1, 4), y=years[-1]), "period")
                ]
        if chance.random() < 0.7 or kind == "owners":
            slots |= {
                name: [Piece(chance.choice(wordings("owners")), "owner")] for name in ("owner", "owner2")
            }
        if "when" in slots and chance.random() < 0.3 and kind in ("cell", "other", *_OF_TWO):
            slots["A"] = [*slots.pop("when"), Piece(" "), *subject]
        elif "years" in slots and chance.random() < 0.25 and kind in ("average", "sum"):
            slots["A"] = [*slots["years"], Piece(" "), *subject]
            slots = {name: x for name, x in slots.items() if name not in ("years", "old", "new", "when")}
        pieces = asked(kind, slots, chance) or subject
        return _with_average_marked(pieces) if kind == "average of" else pieces

    def _with_definitions(self, pieces: Pieces, name: str, year: int, depth: int = 0) -> Pieces:
        chance, names = self._chance, [name]
        inner = (
            chance.sample(wordings("measures"), chance.choice((1, 2, 3))) if chance.random() < 0.15 else []
        )
        for n, each in enumerate(names + inner):
            dated = year if chance.random() < 0.5 else 0
            formula = self._formula(depth or chance.choice((1, 1, 2, 2, 3)), dated, chance.random() < 0.6)
            if inner and not n:
                formula = [
                    x
                    for one in inner
                    for x in (*self._item(one), *self._sign(chance.choice(("plus", "minus")), True))
                ]
                formula += self._item(self._name())
            short = chance.choice((re.sub(r" ?\(.*", "", each), *re.findall(r"\((.*)\)", each)))
            slots = {
                "N": [Piece(short, "item", "name")],
                "F": [x._replace(part="definition") for x in formula],
            }
            templates = [x for x in wordings("definitions") if not n or ("{N}" in x and x[0] not in ",(")]
            said = filled(template := chance.choice(templates), slots, chance) or []
            if template[0] in ",(":
                last, gap = pieces[-1], Piece(" " * (template[0] == "("))
                pieces = [*pieces[:-1], last._replace(text=last.text.rstrip("?.")), gap, *said, Piece("?")]
            elif not n and "{N}" in template and chance.random() < 0.2:
                pieces = [*said, Piece(" "), *pieces]
            else:
                pieces = [*pieces, Piece(" "), *said]
        return pieces

    def _formula(self, depth: int, year: int, in_signs: bool) -> Pieces:
        chance = self._chance
        if not depth:
            return self._operand(year, in_signs)
        role = chance.choice(("plus", "minus", "minus", "times", "over", "over", "over"))
        left, right = (
            self._formula(x, year, in_signs) for x in chance.sample((depth - 1, chance.randrange(depth)), 2)
        )
        if role == "times" or chance.random() < 0.05:
            number = [Piece(chance.choice(_NUMBERS), "number")]
            left, right = (number, right) if chance.random() < 0.5 else (left, number)
        if depth == 1 and not in_signs and chance.random() < 0.25:
            return filled(chance.choice(_GROUPS + _RATIOS[:1]), {"A": left, "B": right}, chance) or []
        joined = [*left, *self._sign(role, in_signs != (chance.random() < 0.08)), *right]
        return self._bracketed(joined) if chance.random() < (0.45 if in_signs else 0.1) else joined

    def _operand(self, year: int, in_signs: bool) -> Pieces:
        chance, item = self._chance, self._item(self._name())
        slots = {
            "A": item,
            **periods([year or 2020], chance),
            **periods([(year or 2020) - 1, year or 2020], chance),
        }
        if chance.random() < 0.25:
            template = chance.choice([x for x in _NEAR if year or x.count("{") == 1])
            item = [x._replace(is_whole=False) for x in filled(template, slots, chance) or []]
        elif year:
            item = filled(chance.choice(_DATED), slots, chance) or []
        is_long = len(item) > 3
        return self._bracketed(item) if in_signs and chance.random() < 0.15 + 0.4 * is_long else item

    def _compound(self, name: str, year: int) -> Pieces:
        chance = self._chance
        sides = [self._item(name), self._item(self._name())]
        if year and chance.random() < 0.2:
            sides[1] = sides[chance.randrange(2)]
            dated = [{"A": side, **periods([year - n], chance)} for n, side in enumerate(sides)]
            sides = [filled(chance.choice(_DATED), slots, chance) or [] for slots in dated]
        elif chance.random() < 0.2:
            sides[1] = self._formula(1, 0, True) if chance.random() < 0.5 else self._operand(0, False)
        if chance.random() < 0.15:
            return filled(chance.choice(_RATIOS), dict(zip("AB", sides, strict=True)), chance) or []
        role = chance.choice(("percent", "percent", "percent", "minus", "minus", "plus", "over"))
        return [*sides[0], *self._sign(role, role != "percent" and chance.random() < 0.3), *sides[1]]

    def _sign(self, role: str, in_signs: bool) -> Pieces:
        text = self._chance.choice((_SIGNS if in_signs else _WORDS)[role])
        gap = Piece("" if text in "/*+" and self._chance.random() < 0.15 else " ")
        return [gap, Piece(text, role), gap]

    def _bracketed(self, pieces: Pieces) -> Pieces:
        opening, closing = self._chance.choice(("()",) * 9 + ("[]",))
        return [Piece(opening, "open"), *pieces, Piece(closing, "close")]

    def _name(self) -> str:
        chance = self._chance
        name = chance.choice(self._ways if chance.random() < 0.6 else self._labels)
        name = name.lower() if chance.random() < 0.5 else name
        return f"{chance.choice(_QUALIFIERS)} {name}" if chance.random() < 0.12 else name

    def _item(self, name: str) -> Pieces:
        chance, pieces = self._chance, [Piece(name, "item")]
        if chance.random() < 0.1:
            remark = re.sub(r"\{\w+\}", lambda _: self._name(), chance.choice(by_kind("asides")["inside"]))
            pieces.append(
                Piece(" " + (remark.replace("(", "[").replace(")", "]") if chance.random() < 0.2 else remark))
            )
        if chance.random() < 0.05:
            pieces += [Piece(" "), Piece(chance.choice(("margin", "% margin", "percentage margin")), "more")]
        return (
            [Piece(chance.choice(("amount of ", "value of ", "level of "))), *pieces]
            if chance.random() < 0.04
            else pieces
        )


def _with_average_marked(pieces: Pieces) -> Pieces:
    marked = Pieces()
    for piece in pieces:
        parts = [piece.text] if piece.role else re.split(r"(?i)\b(averag\w+|mean|avg)\b", piece.text)
        marked += [
            Piece(x, "average", is_whole=True) if n % 2 else piece._replace(text=x)
            for n, x in enumerate(parts)
        ]
    return marked
