"""Read a playbook: one of ours by its name, a TOML file of named columns, or plain lines of questions."""

import difflib
import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from researcher.clauses.kinds import COMPUTED, KINDS
from researcher.core.call import Call
from researcher.core.errors import ResearcherError, UsageError
from researcher.core.playbook import Column, Playbook
from researcher.core.requests import checked_question
from researcher.ingest.readers.decoding import decode

_OURS = Path(str(files("researcher.clauses") / "playbooks"))
_VERSION, _MOST_COLUMNS, _MOST_BYTES = 1, 200, 1_000_000
_MEANINGS = {name: kind.means for name, kind in KINDS.items()} | COMPUTED
_EXAMPLE = 'Under [columns], write lines like "Rent" = "What is the monthly rent?"'
_LIST_MARK = re.compile(r"^(?:[-*•]|\d{1,3}[.)])\s+")


@dataclass(frozen=True, slots=True)
class Shelf:
    playbooks: dict[str, str]  # the text of each of ours
    kinds: dict[str, str]  # what each means


def shelf() -> Shelf:
    return Shelf({file.stem: file.read_text("utf-8") for file in sorted(_OURS.glob("*.toml"))}, _MEANINGS)


def chosen(
    call: Call,
    question: str | None,
    questions: str | Path | Sequence[str] | None,
    playbook: str | Path | None,
) -> Playbook:
    """One question makes a playbook with no title. `questions` is a file of them, or they themselves."""
    if [question, questions, playbook].count(None) != 2:
        raise UsageError('give one of "QUESTION", --questions FILE and --playbook NAME.')
    if playbook is not None:
        return _named(call, playbook)
    if questions is not None:
        return _in_file(call, questions) if isinstance(questions, str | Path) else of_questions(questions)
    question = checked_question(question or "")
    return Playbook("", (Column(question, question),))


def ours(name: str) -> Playbook:
    if (known := name.lower()) not in (texts := shelf().playbooks):
        raise UsageError(f"there is no playbook named {name}. Give {' or '.join(texts)}.")
    return _from_toml(texts[known], known)


def _named(call: Call, name: str | Path) -> Playbook:
    if str(name).lower() in (texts := shelf().playbooks):
        return ours(str(name))
    if not call.locate(name).exists():
        raise UsageError(
            f"there is no playbook named {name}. Give {' or '.join(texts)}, or the path of a file."
        )
    return _in_file(call, name)


def _in_file(call: Call, file: str | Path) -> Playbook:
    try:
        with call.locate(file).open("rb") as opened:
            data = opened.read(_MOST_BYTES + 1)
    except OSError as error:
        raise UsageError(
            f"cannot read {file}: {error.strerror}. Give a file with a question a line."
        ) from None
    if len(data) > _MOST_BYTES:
        raise UsageError(f"{file} is over {_MOST_BYTES:,} bytes. Give a file with a question a line.")
    try:
        text = decode(data)
    except ResearcherError:
        raise UsageError(f"{file} is not plain text. Save it as text, with a question a line.") from None
    if Path(file).suffix.lower() == ".toml" or re.search(r"(?m)^\s*\[+columns?\]", text):
        return _from_toml(text, str(file))
    return of_questions(text.splitlines(), str(file))


def of_questions(lines: Iterable[str], source: str = "the list") -> Playbook:
    """A blank line, a # comment and the number or bullet of a list are passed over."""
    kept = (_LIST_MARK.sub("", line.strip()) for line in lines if not line.lstrip().startswith("#"))
    questions = dict.fromkeys(checked_question(line) for line in kept if any(map(str.isalnum, line)))
    return checked_playbook(Playbook("Review", tuple(Column(each, each) for each in questions)), source)


def _from_toml(text: str, source: str) -> Playbook:
    try:
        read = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        curly = " Use straight quotes, not curly ones." * bool(re.search("[“”]", text))
        raise UsageError(f"{source} is not valid TOML: {error}.{curly} {_EXAMPLE}") from None
    if str(read.get("version", _VERSION)) != str(_VERSION):
        raise UsageError(
            f"{source} has version {read['version']!r}, and we read {_VERSION}. Upgrade researcher."
        )
    if unknown := sorted(read.keys() - {"version", "title", "columns"}):
        raise UsageError(f"{source} has an unknown key, {unknown[0]}. {_EXAMPLE}")
    if not isinstance(columns := read.get("columns", {}), dict):
        raise UsageError(f"the columns of {source} are not a table. {_EXAMPLE}")
    own = tuple(_column(name, value, source) for name, value in columns.items())
    return checked_playbook(Playbook(str(read.get("title") or "Review"), own), source)


def _column(name: str, value: object, source: str) -> Column:
    fields = value if isinstance(value, dict) else {"question": value}
    question, kind = fields.get("question", name), fields.get("kind")
    if fields.keys() - {"question", "kind"} or not isinstance(question, str):
        raise UsageError(f"the column {name!r} of {source} takes a question, and may take a kind. {_EXAMPLE}")
    if kind is not None and str(kind) not in _MEANINGS:
        near = difflib.get_close_matches(str(kind), _MEANINGS, 1)
        hint = f"Did you mean {near[0]}?" if near else "Leave it out, or see `research playbook`."
        raise UsageError(f"the column {name!r} of {source} has an unknown kind, {kind!r}. {hint}")
    question = checked_question(question, f"question of the column {name!r}")
    return Column(" ".join(name.split()) or question, question, None if kind is None else str(kind))


def checked_playbook(playbook: Playbook, source: str) -> Playbook:
    if not playbook.columns:
        raise UsageError(
            f"{source} has no questions. Write one a line, or see `research playbook contracts`."
        )
    if len(playbook.columns) > _MOST_COLUMNS:
        raise UsageError(
            f"{source} has {len(playbook.columns):,} questions. Ask up to {_MOST_COLUMNS} at a time."
        )
    return playbook
