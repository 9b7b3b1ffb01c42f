"""`research specialists`."""

from researcher.cli.console import out_json, out_table
from researcher.cli.options import AsJson, Home, open_resources
from researcher.core.json_forms import SCHEMA
from researcher.specialists.registry import Registry


def specialists(as_json: AsJson = False, home: Home = None) -> None:
    """The agents that gather evidence. Settings switch each one off, or pin its model."""
    with open_resources(home) as resources:
        registry, rows = Registry(resources.settings, resources.encoders), []
        for name, specialist in registry.known.items():
            own = resources.settings.specialists.get(name)
            enabled, model = name in registry.enabled, own.model if own else None
            if as_json:
                declared = {
                    "description": specialist.description,
                    "tools": list(specialist.tools),
                    "tier": specialist.tier,
                }
                out_json(
                    {
                        "schema": SCHEMA,
                        "name": name,
                        **declared,
                        "outside": specialist.outside,
                        "enabled": enabled,
                        "model": model,
                    }
                )
            state = "off" if not enabled else "outside" if specialist.outside else "local"
            rows.append((name, state, model or specialist.tier, specialist.description))
    if not as_json:
        out_table(("name", "works", "model", "what it does"), rows)
