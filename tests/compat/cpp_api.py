"""Lists the C++ API from Clang's syntax tree, a line for each thing that a program can depend on."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from support.programs import run

Node = dict[str, Any]

FUNCTIONS = {"FunctionDecl", "CXXMethodDecl", "CXXConstructorDecl", "CXXConversionDecl"}


def describe(include: Path) -> set[str]:
    dump = ["-Xclang", "-ast-dump=json", "-Xclang", "-ast-dump-filter=schedm"]
    trees = run("clang++", "-std=c++17", "-fsyntax-only", *dump, "-x", "c++", include / "schedmetrics.hpp")
    roots = json.loads("[" + trees.replace("\n}\n{", "\n},\n{") + "]")
    lines = (line for root in roots if root["kind"] == "NamespaceDecl" for line in _members(root, ""))
    # Clang's versions differ in how far they qualify a name.
    return {re.sub(r"\b(schedm|std)::", "", line) for line in lines}


def _members(parent: Node, scope: str) -> Iterator[str]:
    public = parent.get("tagUsed") != "class"
    fields = 0
    for node in _children(parent):
        kind, name = node["kind"], scope + node.get("name", "")
        if kind == "AccessSpecDecl":
            public = node["access"] == "public"
        elif not public or node.get("isImplicit") or node.get("explicitlyDeleted"):
            continue
        elif kind == "NamespaceDecl" and name == "detail":
            # Every handle inherits this one's members.
            yield from _members({"inner": [n for n in _children(node) if n.get("name") == "Handle"]}, "detail::")
        elif kind in ("ClassTemplateDecl", "FunctionTemplateDecl"):
            yield from _members({"inner": _children(node, "CXXRecordDecl", *FUNCTIONS)[:1]}, scope)
        elif kind == "CXXRecordDecl" and node.get("completeDefinition"):
            yield from _record(node, name)
        elif kind == "EnumDecl":
            for constant in _children(node, "EnumConstantDecl"):
                yield f"{name}::{constant['name']} = {_value(constant)}"
        elif kind == "FieldDecl":
            yield f"{name}: field {fields}, {node['type']['qualType']}"
            fields += 1
        elif kind in ("TypeAliasDecl", "VarDecl"):
            yield f"{name}: {node['type']['qualType']}"
        elif kind in FUNCTIONS:
            yield from _calls(node, name)


def _record(node: Node, name: str) -> Iterator[str]:
    yield f"{name}: type"
    if node["definitionData"].get("isAggregate"):
        yield f"{name}: aggregate"
    for base in node.get("bases", []):
        yield f"{name}: {base['access']} {base['type']['qualType']}"
    yield from _members(node, name + "::")


def _calls(node: Node, name: str) -> Iterator[str]:
    """A line for each number of arguments, so that a further parameter with a default is an addition."""
    signature = node["type"]["qualType"]
    result, qualifiers = signature[: signature.index("(")].strip(), signature[signature.rindex(")") + 1 :]
    parameters = _children(node, "ParmVarDecl")
    for count in range(sum("init" not in parameter for parameter in parameters), len(parameters) + 1):
        types = ", ".join(parameter["type"]["qualType"] for parameter in parameters[:count])
        yield f"{name}({types}){qualifiers} -> {result}"


def _value(node: Node) -> str:
    return node["value"] if "value" in node else _value(node["inner"][0])


def _children(node: Node, *kinds: str) -> list[Node]:
    return [child for child in node.get("inner", []) if not kinds or child.get("kind") in kinds]
