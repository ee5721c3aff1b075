#!/usr/bin/env python3
"""Derives the schema tables under src/projects from a folder of CRDs. See docs/schemas.md."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

Schema = dict[str, Any]

PROJECTS = Path(__file__).resolve().parent.parent / "src" / "projects"
# By project: the subfolder that holds its CRDs, and the kinds to take from there.
SOURCES = {
    "ocm": ("1.3", ["ManifestWorkReplicaSet", "Placement", "ManagedClusterSet", "ManagedClusterSetBinding",
                    "ClusterManagementAddOn", "AddOnTemplate", "AddOnDeploymentConfig"]),
    "fleet": ("fleet", ["ClusterResourcePlacement", "ResourcePlacement", "ClusterResourceOverride", "ResourceOverride",
                        "ClusterResourcePlacementDisruptionBudget", "ClusterResourcePlacementEviction"]),
    "karmada": ("karmada", ["MultiClusterService", "PropagationPolicy", "ClusterPropagationPolicy"]),
    "cluster_api": ("cluster-api", ["Cluster"]),
    "gardener": ("gardener", ["MachineDeployment"]),
}
COPIED = ["default", "enum", "pattern", "minimum", "maximum", "minLength", "maxLength",
          "minItems", "maxItems", "minProperties"]
UNDERSTOOD = {*COPIED, "type", "format", "description", "properties", "additionalProperties", "items", "required",
              *(f"x-kubernetes-{key}" for key in ["int-or-string", "embedded-resource", "preserve-unknown-fields",
                                                  "list-type", "list-map-keys", "map-type", "validations"])}
SCALARS = {("string", None): "string", ("string", "byte"): "string", ("string", "date-time"): "time",
           ("boolean", None): "bool",
           ("integer", "int32"): "int32", ("integer", "int64"): "int64", ("integer", None): "int64"}


def shape(schema: Schema) -> str:
    if schema.get("x-kubernetes-int-or-string"):
        return "size"
    if schema.get("x-kubernetes-embedded-resource"):
        return "manifest"
    if schema.get("x-kubernetes-preserve-unknown-fields"):
        return "open" if schema.get("type") == "object" else "any"
    if schema["type"] == "object":
        return "dictionary" if "additionalProperties" in schema else "map"
    if schema["type"] == "array":
        return "list"
    return SCALARS[schema["type"], schema.get("format")]


def options(schema: Schema, is_required: bool) -> Schema:
    found: Schema = {"required": True} if is_required else {}
    found |= {key: schema[key] for key in COPIED if key in schema}
    if schema.get("x-kubernetes-list-type") in ("map", "set"):
        found["keys"] = schema.get("x-kubernetes-list-map-keys", [])
    on_create = [rule for rule in schema.get("x-kubernetes-validations", []) if "oldSelf" not in rule["rule"]]
    if on_create:
        found["rules"] = len(on_create)
    return found


def rows(name: str, schema: Schema, is_required: bool = False, depth: int = 0) -> Iterator[str]:
    kind = shape(schema)
    unknown = schema.keys() - UNDERSTOOD - ({"anyOf"} if kind == "size" else set())
    if unknown:
        raise SystemExit(f"{name}: a table cannot express {sorted(unknown)}")
    extra = options(schema, is_required)
    yield "  " * depth + f"{name} {kind}" + (" " + json.dumps(extra, separators=(",", ":")) if extra else "")
    if kind == "map":
        for key, child in schema.get("properties", {}).items():
            yield from rows(key, child, key in schema.get("required", []), depth + 1)
    elif kind in ("list", "dictionary"):
        yield from rows("-", schema["items" if kind == "list" else "additionalProperties"], depth=depth + 1)


def table(crd: Schema, version: Schema) -> str:
    root = version["schema"]["openAPIV3Schema"]
    spec = root["properties"]["spec"]
    # The scale subresource makes the API server refuse a negative count.
    if version.get("subresources", {}).get("scale", {}).get("specReplicasPath") == ".spec.replicas":
        spec["properties"]["replicas"].setdefault("minimum", 0)
    title = f"# {crd['metadata']['name']} {version['name']}. Made by tools/schema_tables.py; do not edit."
    return "\n".join([title, *rows("spec", spec, "spec" in root.get("required", []))]) + "\n"


def destination(project: str, name: str) -> Path:
    """A table is rewritten where it lies. A new one goes to the project's api folder."""
    return next((PROJECTS / project).rglob(name), PROJECTS / project / "api" / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crds", type=Path, help="the folder of CRDs")
    folder: Path = parser.parse_args().crds
    for project, (subfolder, kinds) in SOURCES.items():
        crds = [yaml.safe_load(path.read_text()) for path in sorted((folder / subfolder).glob("*.yaml"))]
        by_kind = {crd["spec"]["names"]["kind"]: crd for crd in crds}
        for kind in kinds:
            if kind not in by_kind:
                raise SystemExit(f"{folder / subfolder} has no CRD of {kind}")
            for version in by_kind[kind]["spec"]["versions"]:
                if version["served"]:
                    path = destination(project, f"{kind.lower()}.{version['name']}.txt")
                    path.write_text(table(by_kind[kind], version))


if __name__ == "__main__":
    main()
