#!/usr/bin/env python3
"""Prints what compiled programs rely on: the public functions, callbacks, constants and struct
layouts, as Clang sees the headers for a 64-bit and a 32-bit machine. record.txt holds the released
state."""

import json
import re
import subprocess
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
TARGETS = ["x86_64-linux-gnu", "arm-linux-gnueabihf"]


def clang(target, dump):
    command = ["clang", f"--target={target}", "-std=c11", "-ffreestanding", "-fsyntax-only"]
    command += ["-Xclang", dump, f"-I{INCLUDE}", INCLUDE / "pulsepool/pulsepool.h"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def written_value(node):
    while "value" not in node and "inner" in node:
        node = node["inner"][0]
    return int(node["value"]) if "value" in node else None


def declarations():
    for node in json.loads(clang(TARGETS[0], "-ast-dump=json"))["inner"]:
        if node["kind"] == "FunctionDecl":
            yield f"function {node['name']}: {node['type']['qualType']}"
        elif node["kind"] == "TypedefDecl" and node["type"]["qualType"].endswith(")"):
            yield f"callback {node['name']}: {node['type']['qualType']}"
        elif node["kind"] == "EnumDecl":
            value = -1
            for constant in node["inner"]:
                if constant["kind"] == "EnumConstantDecl":
                    written = written_value(constant)
                    value = value + 1 if written is None else written
                    yield f"constant {constant['name']} = {value}"


def own_fields(body):
    """The members of an anonymous union count, and those of a named field do not."""
    is_in_union = False
    for offset, indent, text in re.findall(r"(?m)^ *(\d+) \|( +)(.*)$", body):
        depth = len(indent) // 2
        if depth == 1:
            is_in_union = "(anonymous at" in text
        if depth == 1 + is_in_union:
            yield offset, *text.rsplit(" ", 1)


def layouts(target):
    """Pairs of a name and a number of bytes: each struct's size, and its own fields' offsets."""
    dump = clang(target, "-fdump-record-layouts-complete")
    for name, body, size in re.findall(r"(?s)0 \| struct (pp_\w+)\n(.*?)\[sizeof=(\d+)", dump):
        yield f"struct {name}: size", size
        for offset, kind, field in own_fields(body):
            yield f"struct {name}.{field}: {kind} at", offset


def main():
    wide, narrow = (dict(layouts(target)) for target in TARGETS)
    fields = [f"{name} {wide[name]} / {narrow[name]}" for name in wide]
    print(*sorted([*declarations(), *fields]), sep="\n")


if __name__ == "__main__":
    main()
