"""`usage`: sums over past runs of calls, tokens, time and cost, and a running evaluation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from researcher.core.events import ModelUsed
from researcher.core.runs import StoredRun
from researcher.core.settings import Price

_OWN_STEPS = {"orchestrate", "synthesize", "verify", "plan", "look for gaps"}


@dataclass(frozen=True, slots=True)
class Total:
    calls: int = 0
    prompt_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    cost: float | None = None

    def with_call(self, seconds: float) -> "Total":
        return replace(self, calls=self.calls + 1, seconds=self.seconds + seconds)

    def with_tokens(self, used: ModelUsed, price: Price | None) -> "Total":
        cost = self.cost
        if price:
            cost = (cost or 0) + (used.prompt_tokens * price.prompt + used.output_tokens * price.output) / 1e6
        return replace(
            self,
            prompt_tokens=self.prompt_tokens + used.prompt_tokens,
            output_tokens=self.output_tokens + used.output_tokens,
            cost=cost,
        )


@dataclass(frozen=True, slots=True)
class Totals:
    runs: int
    refused: float | None  # the share of runs that found nothing
    supported: float | None  # the share of written sentences that have support
    models: Mapping[str, Total]
    specialists: Mapping[str, Total]


def add_up(runs: Iterable[StoredRun], prices: Mapping[str, Price]) -> Totals:
    models, workers, counts = defaultdict[str, Total](Total), defaultdict[str, Total](Total), Counter[str]()
    for run in runs:
        counts.update(["run", run.answer.status])
        counts.update(
            f"supported {claim.supported}" for claim in run.answer.claims if run.answer.mode == "written"
        )
        steps = {step.id: step for step in run.steps}
        counted = {s.id: s.name for s in run.steps if s.is_specialist or s.name in _OWN_STEPS}
        for counted_id, name in counted.items():
            workers[name] = workers[name].with_call(steps[counted_id].seconds or 0)
        for used in run.model_calls:
            price, id = prices.get(used.model) or prices.get(used.model.removesuffix(":latest")), used.step
            models[used.model] = models[used.model].with_call(used.seconds).with_tokens(used, price)
            while id in steps and id not in counted:
                id = steps[id].parent
            if id in counted:
                workers[counted[id]] = workers[counted[id]].with_tokens(used, price)
    written = counts["supported True"] + counts["supported False"]
    decided = counts["answered"] + counts["not_found"]
    return Totals(
        runs=counts["run"],
        refused=counts["not_found"] / decided if decided else None,
        supported=counts["supported True"] / written if written else None,
        models=dict(models),
        specialists=dict(workers),
    )
