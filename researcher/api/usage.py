"""Sums over past runs: calls, tokens, time and cost, and a running evaluation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from researcher.core.events import ModelUsed
from researcher.core.runs import StoredRun
from researcher.core.settings import Price

_OWN_STEPS = {"orchestrate", "synthesize", "verify", "plan", "look for gaps"}


@dataclass(slots=True)
class Total:
    calls: int = 0
    prompt_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    cost: float | None = None

    def add_tokens(self, call: ModelUsed, price: Price | None) -> None:
        self.prompt_tokens += call.prompt_tokens
        self.output_tokens += call.output_tokens
        if price:
            self.cost = (self.cost or 0) + (
                call.prompt_tokens * price.prompt + call.output_tokens * price.output
            ) / 1e6


@dataclass(slots=True)
class Summary:
    runs: int = 0
    refused: float | None = None  # the share of runs that found nothing
    supported: float | None = None  # the share of written sentences that have support
    models: dict[str, Total] = field(default_factory=dict)
    specialists: dict[str, Total] = field(default_factory=dict)


def summarise(runs: Iterable[StoredRun], prices: Mapping[str, Price]) -> Summary:
    models, workers, counts = defaultdict[str, Total](Total), defaultdict[str, Total](Total), Counter[str]()
    for run in runs:
        counts.update(["run", run.answer.status])
        counts.update(
            f"supported {claim.supported}" for claim in run.answer.claims if run.answer.mode == "written"
        )
        steps = {step.id: step for step in run.steps}
        counted = {s.id: s for s in run.steps if s.is_specialist or s.name in _OWN_STEPS}
        for step in counted.values():
            workers[step.name].calls += 1
            workers[step.name].seconds += step.seconds or 0
        for call in run.model_calls:
            models[call.model].calls += 1
            models[call.model].seconds += call.seconds
            price, id = prices.get(call.model) or prices.get(call.model.removesuffix(":latest")), call.step
            models[call.model].add_tokens(call, price)
            while id in steps and id not in counted:
                id = steps[id].parent
            if id in counted:
                workers[counted[id].name].add_tokens(call, price)
    written, decided = (
        counts["supported True"] + counts["supported False"],
        counts["answered"] + counts["not_found"],
    )
    return Summary(
        runs=counts["run"],
        refused=counts["not_found"] / decided if decided else None,
        supported=counts["supported True"] / written if written else None,
        models=dict(models),
        specialists=dict(workers),
    )
