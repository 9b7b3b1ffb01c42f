"""The few properties of CSS that change what a text means."""

import re
from collections import defaultdict
from functools import lru_cache

from lxml.html import HtmlElement

Style = dict[str, str]

_OF_TAGS: dict[str, Style] = {
    "sup": {"vertical-align": "super"},
    "sub": {"vertical-align": "sub"},
    **{tag: {"text-decoration": "line-through"} for tag in ("s", "del", "strike")},
}
_PROPERTY = re.compile(
    r"(?<![\w-])(text-decoration|vertical-align|font-family|list-style|position|top)(?:-line|-type)?\s*:([^;!]*)"
)
_COMMENT = re.compile(r"(?s)/\*.*?(?:\*/|\Z)|<!--|-->")
_SELECTOR = re.compile(r"(?=.)(\w*)(?:\.([\w-]+))?")


class Styles:
    """Of a style sheet, the rules for a tag, a class or both, which is how word processors export theirs."""

    def __init__(self, style_sheet: str) -> None:
        self._rules = _rules(style_sheet)

    def of(self, element: HtmlElement) -> Style:
        tag = str(element.tag)
        style = dict(_OF_TAGS.get(tag, ()))
        if self._rules:
            classes = element.get("class", "").split()
            for key in [(tag, ""), *((owner, name) for owner in ("", tag) for name in classes)]:
                style |= self._rules.get(key, {})
        style |= _declared(element.get("style", ""))
        # A sheet that resets these tags goes on to draw them in another way.
        return style | _OF_TAGS[tag] if tag in ("sup", "sub") else style


@lru_cache(maxsize=1)  # a book's chapters share theirs
def _rules(style_sheet: str) -> dict[tuple[str, str], Style]:
    rules: dict[tuple[str, str], Style] = defaultdict(dict)
    for rule in _COMMENT.sub("", style_sheet).split("}"):
        before, _, declarations = rule.rpartition("{")
        if "{" not in before and (style := _declared(declarations)):
            for selector in before.rpartition(";")[2].split(","):
                if simple := _SELECTOR.fullmatch(selector.strip()):
                    rules[simple[1].lower(), simple[2] or ""] |= style
    return rules


@lru_cache(maxsize=1024)
def _declared(declarations: str) -> Style:
    return {name: value.strip() for name, value in _PROPERTY.findall(declarations.lower())}
