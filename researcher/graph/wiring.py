"""The graph.

question → orchestrate ─┬─ rag_agent ──┬→ synthesize → verify ─┬→ answer
                        ├─ web_agent ──┤                       └→ fall_back → web_agent
                        ├─ (others) ───┤
                        └─ NONE ───────┘
"""

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from researcher.graph import nodes
from researcher.graph.state import Run, State
from researcher.specialists.registry import Registry

Graph = CompiledStateGraph[State, Run, State, State]


def build_graph(registry: Registry) -> Graph:
    graph = StateGraph(State, context_schema=Run)
    agents = [f"{name}_agent" for name in registry.enabled]

    graph.add_node("orchestrate", nodes.orchestrate)
    graph.add_node("synthesize", nodes.synthesize)
    graph.add_node("fall_back", nodes.fall_back)
    graph.add_node("verify", nodes.verify)
    for name, agent in zip(registry.enabled, agents, strict=True):
        graph.add_node(agent, nodes.Agent(name))
        graph.add_edge(agent, "synthesize")

    graph.add_edge(START, "orchestrate")
    graph.add_conditional_edges("orchestrate", _fan_out, [*agents, "synthesize", END])
    graph.add_edge("synthesize", "verify")
    graph.add_conditional_edges("verify", _after_verifying, ["fall_back", END])
    graph.add_conditional_edges("fall_back", _fan_out, [*agents, "synthesize"])
    return graph.compile(checkpointer=False)


def _fan_out(state: State, runtime: Runtime[Run]) -> list[str]:
    if runtime.context.options.dry_run:
        return [END]
    return [f"{name}_agent" for name in state["agents"]] or ["synthesize"]


def _after_verifying(state: State, runtime: Runtime[Run]) -> str:
    return "fall_back" if nodes.may_fall_back(state, runtime.context) else END
