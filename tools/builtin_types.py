#!/usr/bin/env python3
"""Derives the table of Kubernetes' own types from an API server's OpenAPI. See docs/schemas.md."""

from __future__ import annotations

import argparse
import json
import re
from pathlib import Path
from typing import Any

Schema = dict[str, Any]

TABLE = Path(__file__).resolve().parent.parent / "src" / "k8s" / "validation" / "types.txt"
# Nobody rolls these out, or their versions still come and go.
SKIPPED_GROUPS = ("authentication", "authorization", "certificates", "events", "internal", "resource")
LEAVES = {"Quantity": "quantity", "IntOrString": "size", "Time": "string", "MicroTime": "string",
          "RawExtension": "any", "FieldsV1": "any", "JSONSchemaProps": "any"}


def short(name: str) -> str:
    """The types of autoscaling/v1 and flowcontrol would clash with others."""
    *_, group, version, last = name.split(".")
    return f"{group}.{last}" if (group, version) in [("autoscaling", "v1"), ("flowcontrol", "v1")] else last


def shape(schema: Schema, wanted: list[str]) -> str:
    if "$ref" in schema:
        name = schema["$ref"].rsplit("/", 1)[1]
        if short(name) in LEAVES:
            return LEAVES[short(name)]
        wanted.append(name)
        return short(name)
    if schema["type"] == "array":
        return "[]" + shape(schema["items"], wanted)
    if schema["type"] == "object":
        return "{}" + shape(schema["additionalProperties"], wanted)
    if "enum" in schema:
        return "|" + "|".join(filter(None, schema["enum"]))
    return schema.get("format") if schema.get("format") in ("int32", "int64", "byte") else schema["type"]


def other_fields(crate: Path, name: str) -> set[str]:
    """The type's fields in every release that k8s-openapi knows, so that a newer one is not unknown."""
    *_, group, version, last = name.split(".")
    files = [path for path in crate.glob(f"src/v1_*/**/{group}/{version}/*.rs")
             if path.stem.replace("_", "") == last.lower()]
    return {field for path in files for field in re.findall(r'"([\w$-]+)" => Field::Key_', path.read_text())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openapi", type=Path, help="the output of kubectl get --raw /openapi/v2")
    parser.add_argument("crate", type=Path, help="the folder of the crate k8s-openapi")
    args = parser.parse_args()
    document = json.loads(args.openapi.read_text())
    definitions = document["definitions"]
    kinds = {}
    for name, schema in definitions.items():
        is_object = schema.get("properties", {}).get("metadata", {}).get("$ref", "").endswith(".ObjectMeta")
        for served in schema.get("x-kubernetes-group-version-kind", []):
            if name.startswith("io.k8s.") and is_object and served["group"].split(".")[0] not in SKIPPED_GROUPS:
                kinds[name] = f"{served['group']}/{served['version']} {served['kind']}".lstrip("/")
    wanted, blocks = list(kinds), {}
    for name in wanted:
        if name in blocks:
            continue
        schema = definitions[name]
        lines = [f"{short(name)} {kinds.get(name, '')}".rstrip()]
        fields = schema.get("properties", {})
        for key, field in fields.items():
            words = [key, "any" if key == "status" and name in kinds else shape(field, wanted)]
            words += ["required"] if key in schema.get("required", []) else []
            if field.get("x-kubernetes-list-type") == "map":
                words.append("keys=" + ",".join(field["x-kubernetes-list-map-keys"]))
            lines.append(" " + " ".join(words))
        lines += [f" {key} any" for key in sorted(other_fields(args.crate, name) - fields.keys())]
        blocks[name] = "\n".join(lines)
    by_name: dict[str, str] = {}
    for name, block in blocks.items():
        # Two groups may each have a type of one name, and then the fields of either are taken.
        known = by_name.setdefault(short(name), block)
        if known != block:
            ours, theirs = (set(text.split("\n")[1:]) for text in (known, block))
            lines = {line.split()[0]: line.removesuffix(" required") for line in sorted(ours ^ theirs)}
            by_name[short(name)] = "\n".join([known.split("\n")[0], *sorted({*lines.values(), *(ours & theirs)})])
    title = f"# Kubernetes {document['info']['version']}. Made by tools/builtin_types.py; do not edit."
    TABLE.write_text("\n".join([title, *(by_name[name] for name in sorted(by_name))]) + "\n")


if __name__ == "__main__":
    main()
