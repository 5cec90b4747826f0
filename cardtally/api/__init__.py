"""The FastAPI service, its store of games, and the web page."""
