"""TypeScript types for the page and the browser module, generated from the OpenAPI schema."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from cardtally.api.app import create_app

_ALWAYS_WHOLE = ("HandContent", "HandShape", "Note", "Sentence")
"""A request may leave out their fields, but an answer has them all."""


def _as_draft_7(schema: dict[str, Any]) -> dict[str, Any]:
    """The generator knows no `prefixItems`, and would name a type after every field's title."""
    if isinstance(schema.get("title"), str):
        del schema["title"]
    if "$ref" in schema:
        schema["$ref"] = schema["$ref"].replace("components/schemas", "$defs")
    if "prefixItems" in schema:
        schema["items"] = schema.pop("prefixItems")
    else:
        schema.pop("maxItems", None)
    return schema


def declarations(node_modules: Path) -> str:
    described = json.dumps(create_app(None).openapi()["components"]["schemas"])
    schemas = json.loads(described, object_hook=_as_draft_7)
    for name in _ALWAYS_WHOLE:
        schemas[name]["required"] = list(schemas[name]["properties"])
    options = ["--unreachableDefinitions", "--no-additionalProperties", "--bannerComment="]
    return subprocess.run(
        ["node", node_modules / "json-schema-to-typescript/dist/src/cli.js", *options],
        input=json.dumps({"title": "Api", "type": "object", "$defs": schemas}),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout


if __name__ == "__main__":
    sys.stdout.write(declarations(Path("node_modules")))
