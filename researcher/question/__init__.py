"""Understanding a question: follow-ups, the route and the plan."""
