"""The table of commands. Only the module of the one that runs is imported."""

from typing import NamedTuple


class Command(NamedTuple):
    group: str
    target: str  # "module:function" under researcher.cli
    summary: str


NOTHING_FOUND, WRONG_USAGE, FAILURE, INTERRUPTED = 1, 2, 3, 130
QUESTION = "question:question"
COMMANDS = {
    "serve": Command("Ask", "page_server:serve", "Open the page in your browser"),
    "ask": Command("Ask", "prompt:ask", "Hold a conversation at a prompt"),
    "each": Command("Ask", "each:each", "A table of answers, a row for each document"),
    "playbook": Command("Ask", "playbook_text:playbook", "Questions for `each`, to copy and edit"),
    "search": Command("Ask", "best_passages:search", "The best passages, with no answer"),
    "verify": Command("Ask", "claim_check:verify", "Check a claim against the documents"),
    "resume": Command("Ask", "question:resume", "Go on with a paused --deep run"),
    "index": Command("Documents", "index:index", "Build or update a collection"),
    "list": Command("Documents", "collection_list:list_collections", "The collections and their files"),
    "show": Command("Documents", "show:show", "A file as the indexer reads it"),
    "remove": Command("Documents", "remove:remove", "Purge a path or a collection"),
    "share": Command("Documents", "sharing:share", "Move a collection to the team's database"),
    "graph": Command("Documents", "entity_links:graph", "A person or company, and its links"),
    "changes": Command("Documents", "change_log:changes", "What each indexing run changed"),
    "insights": Command("Documents", "insight_list:insights", "Conflicts, replaced clauses, dates ahead"),
    "history": Command("Past runs", "past_runs:history", "List, search and reopen answers"),
    "recheck": Command("Past runs", "past_runs:recheck", "Whether an answer still holds"),
    "threads": Command("Past runs", "past_runs:threads", "List or delete conversations"),
    "trace": Command("Past runs", "usage:trace", "The steps of a run"),
    "usage": Command("Past runs", "usage:usage", "Calls, tokens, time and cost"),
    "terms": Command("Privacy", "private_terms:terms", "The terms that never leave"),
    "sent": Command("Privacy", "sent:sent", "The log of what left this machine"),
    "trust": Command("Privacy", "trusting:trust", "Trust this folder's settings"),
    "doctor": Command("Set-up", "doctor:doctor", "What works, and how to fix the rest"),
    "specialists": Command("Set-up", "specialists:specialists", "The agents that gather evidence"),
    "eval": Command("Set-up", "evaluation:evaluate", "Score your own labelled questions"),
    "mcp": Command("Set-up", "mcp_server:serve", "Serve a collection to an editor"),
}
