"""The routes under /api/v1, without HTTP. The server and the phone app both serve these."""

from cardtally.routes import copies, decks, games, rounds, rule_sets, stateless
from cardtally.routes.table import Route

__all__ = ["ROUTES", "Route"]
ROUTES: tuple[Route, ...] = tuple(
    route
    for module in (stateless, rule_sets, copies, games, rounds, decks)
    for route in module.routes
)
