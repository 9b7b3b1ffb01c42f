"""The agents that gather evidence."""
