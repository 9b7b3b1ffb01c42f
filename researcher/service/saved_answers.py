"""Answers saved as Markdown, in a form that can be indexed."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

from researcher.core.results import Answer
from researcher.export.markup import as_markdown
from researcher.language.words import words

_FORMAT_LINE = "<!-- researcher answer, format 1 -->"
_BARE_LINK = re.compile(r"\b(?:(?:https?|ftp)://|www\.)[^\s<>\"]*[^\s<>\".,;)]", re.IGNORECASE)


def save_answer(home: Path, answer: Answer) -> Path:
    now = datetime.now()
    retrieved = {source.url for source in answer.sources}
    body = as_markdown(
        _BARE_LINK.sub(
            lambda link: link[0] if link[0] in retrieved else "(link removed)",
            f"{answer.headline}\n{answer.answer}",
        )
    )
    lines = [
        _FORMAT_LINE,
        f"# {as_markdown(answer.question)}",
        f"Answered on {now:%Y-%m-%d}, run {answer.run}.",
    ]
    lines += [line for line in body.split("\n") if line] + (["## Sources"] if answer.sources else [])
    for n, source in enumerate(answer.sources, 1):
        link = (
            f"<{quote(source.url, safe='/:?&=%#+~@,;')}>, retrieved {(source.retrieved_at or '')[:10]}"
            if source.url
            else ""
        )
        lines.append(f"- [{n}] {link or as_markdown(source.origin)}")
    path = (
        home
        / "answers"
        / f"{now:%Y-%m-%d-%H%M%S}-{'-'.join(words(answer.question))[:50]}-{answer.run[:4]}.md"
    )
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    path.write_text("\n\n".join(lines) + "\n", "utf-8")
    return path


def saved_answers_citing(home: Path, files: Sequence[str]) -> list[Path]:
    cited = [f"] {as_markdown(file)}" for file in files]
    texts = {path: path.read_text("utf-8", "replace") for path in sorted((home / "answers").glob("*.md"))}
    return [path for path, text in texts.items() if any(name in text for name in cited)]
