"""`research`, with one retrieval signal switched off: signals.py SIGNAL ARGUMENTS...

Give it to the scorer as the command, to see what that signal adds.
"""

import sys

from researcher.cli.app import run
from researcher.retrieval import fusion, hits, scope, search

signal, *arguments = sys.argv[1:]
if signal == "document":
    search.named_documents = lambda *_: scope.Scope()
elif signal == "reranker":
    search.rerank = lambda _encoders, _query, _scope, found: hits.best_first(found)
elif signal == "hops":
    search.hops.follow = lambda _encoders, _collection, _question, ranked, _allowed: ranked
elif signal == "sections":
    search._sections_asked_for = lambda *_: []
else:
    fusion.WEIGHTS[signal] = 0
run(arguments)
