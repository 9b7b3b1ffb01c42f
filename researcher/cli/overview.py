"""`--help`, `--version` and `--completion`, which need nothing else imported."""

import sys
from collections.abc import Sequence
from itertools import groupby

from researcher.cli.commands import COMMANDS, WRONG_USAGE

_HELP = """\
Cited answers from your own documents, the web or both.

  index ./docs
  research "What does article 3 of the lease say about termination?"
  research "How does our leave policy compare with the law?"
  research --batch questions.txt --json | jq .answer

Usage: research "QUESTION" [OPTIONS]   or   research COMMAND [--help]

Options
  -c NAME   --docs PATH   --in GLOB     which documents
  --route rag|web|both|none             where to look
  --web auto|ask|never   --offline      what may leave this machine
  --model NAME   --quotes               a written answer, or quotations
  --as-of DATE                          what was in force then
  --thread NAME   --continue            follow up on earlier questions
  --deep   --review                     a report, from a plan you can approve
  --json   --batch FILE   -o md|both    for scripts, and to save an answer
  --dry-run   -v                        see what would happen, and why
  --help-all   --version   --completion bash|zsh|fish
"""
_BASH = """\
_researcher() {
  local IFS=$'\\n' words=("${COMP_WORDS[@]:1:COMP_CWORD}")
  [ "${1##*/}" = index ] && words=(index "${words[@]}")
  COMPREPLY=($(research --complete "${words[@]}" 2>/dev/null))
}
complete -o default -F _researcher research index"""
_COMPLETION = {
    "bash": _BASH,
    "zsh": """\
_researcher() {
  local -a found before=("${(@)words[2,CURRENT]}")
  [ "${words[1]:t}" = index ] && before=(index "${(@)before}")
  found=(${(f)"$(research --complete "${(@)before}" 2>/dev/null)"})
  (( $#found )) && compadd -a found || _files
}
compdef _researcher research index""",
    "fish": """\
complete -c research -a '(research --complete (commandline -opc)[2..] (commandline -ct | string collect -a))'
complete -c index -a '(research --complete (commandline -opc) (commandline -ct | string collect -a))'""",
}


def show(arguments: Sequence[str]) -> int | None:
    """The exit status, if the arguments ask for one of these."""
    match list(arguments):
        case [] | ["--help" | "-h" | "help"]:
            print(_help(), file=sys.stdout if arguments else sys.stderr)
            return 0 if arguments else WRONG_USAGE
        case ["--version"] | ["index", "--version"]:
            from researcher import __version__

            print(f"researcher {__version__}")
            return 0
        case ["--completion", shell] if shell in _COMPLETION:
            print(_COMPLETION[shell])
            return 0
    return None


def _help() -> str:
    lines = [_HELP]
    for group, commands in groupby(COMMANDS.items(), key=lambda item: item[1].group):
        for position, (name, command) in enumerate(commands):
            lines.append(f"{'' if position else group:11}{name:13}{command.summary}")
    return "\n".join(lines)
