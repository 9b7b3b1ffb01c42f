"""Every route. `scripts` has the public API, and each other module the routes of one view."""

from researcher.server.routes import asking, connections, documents, library, notes, review, scripts, status

_MODULES = (scripts, asking, library, documents, review, connections, notes, status)
ENDPOINTS = [endpoint for module in _MODULES for endpoint in module.route]
