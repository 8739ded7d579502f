#!/usr/bin/env python3
"""Print internal/load/python/standard.txt: standard_library.py PYTHON2.7 PYTHON3.6 ... NEWEST_PYTHON."""

import json
import subprocess
import sys
import textwrap
from collections import defaultdict
from dataclasses import dataclass

# This runs on every interpreter, 2.7 among them.
PROBE = """
import importlib, json, os, pkgutil, sys, types, warnings
warnings.simplefilter("ignore")
shallow = "antigravity this idlelib test turtledemo lib2to3 ensurepip pydoc_data encodings distutils tkinter turtle curses".split()
modules, names, offered = set(getattr(sys, "stdlib_module_names", ())), set(), set()
def visit(name):
    modules.add(name)
    if sys.version_info[0] < 3 or name in shallow or name.startswith("_") and name != "__future__":
        return
    try:
        module = importlib.import_module(name)
    except Exception:
        return
    for key in set(dir(module)) | set(getattr(module, "__all__", ())):
        names.add(name + " " + key)
        value = getattr(module, key, None)
        if key[0] != "_" and key in getattr(module, "__all__", [key]) and not isinstance(value, types.ModuleType):
            offered.add(name + " " + key)
    loaded[name] = module
    for _, child, _ in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if child[0] != "_" and child != "test":
            visit(name + "." + child)
loaded = {}
for name in list(sys.builtin_module_names) + [found[1] for found in pkgutil.iter_modules([p for p in sys.path if p])]:
    if "-" not in name and not name.startswith(("_test", "_xx", "xx")):
        visit(name)
if sys.version_info[0] > 2:
    modules.add("collections.abc")  # From 3.14 it has no file.
for pair in json.load(sys.stdin):
    name, key = pair.split()
    if hasattr(loaded.get(name), key):
        names.add(pair)
print(json.dumps(["%d.%d" % sys.version_info[:2], list(modules), list(loaded), list(names), list(offered)]))
"""


@dataclass
class Library:
    version: str
    modules: set[str]
    loaded: set[str]
    names: set[str]
    offered: set[str]


def probe(python: str, ask: set[str]) -> Library:
    """A module's __getattr__ may serve names that it does not list, so those of other versions are asked for."""
    output = subprocess.run([python, "-S", "-E", "-c", PROBE], input=json.dumps(list(ask)), text=True, stdout=subprocess.PIPE, check=True)
    version, *sets = json.loads(output.stdout)
    return Library(version, *map(set, sets))


def span(present: list[Library], among: list[Library]) -> str:
    since = "-" if present[0] is among[0] else "3.0" if present[0].version == "3.6" else present[0].version
    if present[-1] is among[-1]:
        return since + " -"
    return since + " " + ("3.0" if present[-1].version == "2.7" else among[among.index(present[-1]) + 1].version)


def main() -> None:
    offered = set().union(*(probe(python, set()).offered for python in sys.argv[1:]))
    libraries = [probe(python, offered) for python in sys.argv[1:]]
    rows: dict[str, list[str]] = defaultdict(list)
    for module in sorted(set().union(*(library.modules for library in libraries))):
        present = [library for library in libraries if module in library.modules]
        # From 3.10 on Python also lists the modules of other systems and builds, which says nothing of their age.
        only_listed = present[0].version == "3.10" and module not in present[0].loaded
        ages = "- -" if module.startswith("_") else span(present, libraries)
        if only_listed or ages.startswith("3.0") and "." in module:
            ages = "- " + ages.split()[1]
        if "." not in module or ages != "- -":
            rows[". " + ages].append(module)
    for pair in sorted(offered):
        module, name = pair.split()
        among = [library for library in libraries if module in library.loaded]
        ages = span([library for library in among if pair in library.names], among)
        # These follow the system's headers and libraries more than Python's version.
        follows_build = name.isupper() and module in "errno fcntl mmap os posix resource signal socket ssl stat syslog termios time".split()
        if ages != "- -" and not follows_build and module != "posix":
            rows[module + " " + ages].append(name)
    print("# Made by scripts/standard_library.py. A row is: a module, or a dot for modules; first in; gone from; names.")
    for head, names in sorted(rows.items()):
        for line in textwrap.wrap(" ".join(names), 130):
            print(head, line)


if __name__ == "__main__":
    main()
