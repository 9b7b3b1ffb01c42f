"""Run researcher from a checkout: `python main.py research ...` or `python main.py index ...`."""

import sys

from researcher.cli.app import as_the_program

if __name__ == "__main__":
    arguments = sys.argv[1:]
    as_the_program(arguments[1:] if arguments[:1] == ["research"] else arguments)
