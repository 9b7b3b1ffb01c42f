"""The models that know the kinds of clause, in questions and in contracts."""
