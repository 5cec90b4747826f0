"""The types of JSON that several layers share, and the one parser of requests.

A type that only one module builds or takes stands in that module. Its docstrings, and those of
its fields, are what `/openapi.json` says of it.
"""
