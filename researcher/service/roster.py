"""`specialists`: what each declares, and what the settings make of it."""

from dataclasses import dataclass

from researcher.core.results import Tier
from researcher.core.settings import Settings, SpecialistSettings
from researcher.specialists.registry import Registry


@dataclass(frozen=True, slots=True, kw_only=True)
class SpecialistInfo:
    name: str
    description: str
    tools: tuple[str, ...]
    tier: Tier
    outside: bool
    enabled: bool
    model: str | None  # pinned in the settings


def roster(registry: Registry, settings: Settings) -> list[SpecialistInfo]:
    return [
        SpecialistInfo(
            name=name,
            description=specialist.description,
            tools=tuple(specialist.tools),
            tier=specialist.tier,
            outside=specialist.outside,
            enabled=name in registry.enabled,
            model=settings.specialists.get(name, SpecialistSettings()).model,
        )
        for name, specialist in registry.known.items()
    ]
