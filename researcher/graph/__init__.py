"""The LangGraph graph: its state, nodes and wiring."""
