"""Files to hand on: a review table, a memo, a calendar. In each, a document's text stays text."""
