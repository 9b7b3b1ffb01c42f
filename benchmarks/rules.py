"""Count the patterns, word lists and hand-set numbers between a question and its answer: rules.py [FOLDER]

FOLDER is the `researcher` package of any release.
"""

import ast
import sys
from collections import Counter
from pathlib import Path

from harness import report

# `routing` is release 1.0's name for `question` and `privacy`.
PACKAGES = "answer clauses graph knowledge language privacy question retrieval routing specialists tables web"


def is_text(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def kind_of(node: ast.AST) -> str | None:
    match node:
        case ast.Call(func=ast.Attribute(value=ast.Name(id="re"), attr=name)) if name != "escape":
            return "patterns"
        case ast.Call(func=ast.Attribute(value=ast.Constant(), attr="split"), args=[]):
            return "lists"
        case ast.Set(items) | ast.Tuple(items) | ast.List(items) if len(items) > 2:
            return "lists" if all(map(is_text, items)) else None
        case ast.Dict(keys, values) if len(keys) > 2 and all(map(is_text, keys)):
            return "lists" if all(isinstance(each, ast.Constant) for each in values) else None
        case ast.Constant(int() | float() as number) if number not in (0, 1, 2, 10, 100):
            return "numbers"
    return None


if __name__ == "__main__":
    root = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "researcher"
    total = Counter()
    for package in PACKAGES.split():
        trees = (ast.parse(file.read_text("utf-8")) for file in (root / package).rglob("*.py"))
        if counts := Counter(filter(None, (kind_of(node) for tree in trees for node in ast.walk(tree)))):
            report(package, **counts)
            total += counts
    report("all", **total)
