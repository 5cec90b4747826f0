"""The phone app: the page and this package in a browser, with no server."""
