"""damage.py OUT WHEEL [DEPENDENCY...]: damage a wheel in seeded ways, and let this Python say whether each copy loads.

The wheel is made to allow only this Python, so that its answer is the whole truth. Prints a JSON list.
"""

import ast
import json
import random
import re
import subprocess
import sys
import zipfile
from pathlib import Path

# Prints the targets that load, and the files that they opened.
LOADER = """
import importlib, json, os, sys
request, loaded, errors, opened = json.load(sys.stdin), [], [], []
sys.path += request["path"]
sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
for target in request["targets"]:
    name, _, attribute = target.partition(":")
    try:
        module = importlib.import_module(name)
        attribute and getattr(module, attribute.split(".")[0])
        loaded.append(target)
    except BaseException as error:
        errors.append(target + ": " + repr(error))
        if request["stop"]:
            break
files = [getattr(module, "__file__", None) or "" for module in list(sys.modules.values())]
print("\\n" + json.dumps({"loaded": loaded, "errors": errors, "files": files + [path for path in opened if not path.endswith(".py")]}))
"""

NOVELTIES = [
    "def _added(a: list[int]): pass", "_added: 'dict[str, int]' = {}", "class _Added:\n    a: int | None = None", "_Added = tuple[int, int]",
    "def _added(a):\n    match a:\n        case 1: pass", "def _added():\n    try: pass\n    except* OSError: pass", "type _Added = int",
    "def _added[T](a: T): pass", "_added = f'{'a'}'", "_added = [(_a := 1)]", "def _added():\n    a: list[int] = []",
    "from typing import Self as _Added", "import datetime as _d\n_added = _d.UTC", "import tomllib as _added", "import zoneinfo as _added",
    "from itertools import batched as _added", "from functools import cache as _added", "from typing import Protocol as _Added",
    "import sys as _s\nif _s.version_info >= (3, 11):\n    from typing import Self as _Added", "import macpath as _added",
]
GUARDS = [
    "try:\n    {}\nexcept ImportError:\n    pass", "def _added():\n    {}", "import typing as _t\nif _t.TYPE_CHECKING:\n    {}",
    "import sys as _s\nif _s.platform == 'plan9':\n    {}", "if __name__ == '__main__':\n    {}",
]

out, wheel = Path(sys.argv[1]), Path(sys.argv[2])
site, chance = out / "site", random.Random(wheel.name)
with zipfile.ZipFile(wheel) as archive:
    files = {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}
    archive.extractall(site)
dependencies = {}
for other in map(Path, sys.argv[3:]):
    name = other.name.split("-")[0].lower()
    dependencies[name] = str(out / name)
    with zipfile.ZipFile(other) as archive:
        archive.extractall(dependencies[name])
metadata = next(name for name in files if name.endswith(".dist-info/METADATA"))
entry_points = metadata.replace("METADATA", "entry_points.txt")
headers = re.sub(rb"(?m)^Requires-Python:.*\n", b"", files[metadata])
files[metadata] = b"Requires-Python: ==%d.%d.*\n" % sys.version_info[:2] + headers


def module_of(path):
    return re.sub(r"(/__init__)?\.py$", "", path).replace("/", ".")


def commands(release):
    section = re.search(r"\[console_scripts\]([^\[]*)", release.get(entry_points, b"").decode())
    return re.findall(r"= *([\w.]+:[\w.]+)", section[1]) if section else []


def load(targets, release, first=False):
    declared = re.findall(r"(?m)^requires_dist: *([\w.]+)", release[metadata].decode().lower().replace("-", "_"))
    path = [str(site)] + [folder for name, folder in dependencies.items() if name in declared]
    request = json.dumps({"path": path, "targets": targets, "stop": not first})
    command = [sys.executable, "-I", "-S", *([] if first else ["-B"]), "-c", LOADER]
    return json.loads(subprocess.run(command, input=request, text=True, capture_output=True, check=True, cwd=out).stdout.splitlines()[-1])


def pack(release, name):
    with zipfile.ZipFile(out / name, "w") as archive:
        for path, content in release.items():
            archive.writestr(path, content)
    return str(out / name)


public = [module_of(path) for path in sorted(files) if path.endswith(".py") and not re.search(r"(^|/)(_(?!_init__)|tests?/)|-", path)]
intact = load(public + commands(files), files, first=True)
assert public[0] in intact["loaded"], intact["errors"]
used = sorted(path for path in files if str(site / path) in intact["files"])
modules = [path for path in used if path.endswith(".py")]
inner = [path for path in modules if "/" in path and not path.endswith("__init__.py")]


def append(text):
    path = chance.choice(modules)
    return {path: files[path] + b"\n" + text.encode() + b"\n"}


def move(rename):
    path = chance.choice(inner)
    return {path: None, **({rename(path): files[path]} if rename else {})}


def rename_definition():
    nodes = [(path, node) for path in modules for node in ast.parse(files[path]).body if isinstance(node, (ast.FunctionDef, ast.ClassDef))]
    imported = {item.name for path in modules for node in ast.parse(files[path]).body if isinstance(node, ast.ImportFrom) for item in node.names}
    path, node = chance.choice([pair for pair in nodes if pair[1].name in imported] or nodes)
    return {path: re.sub(rb"\b%s\b" % node.name.encode(), node.name.encode() + b"Renamed", files[path])}


def defer_import():
    nodes = [(path, node) for path in modules for node in ast.parse(files[path]).body if isinstance(node, ast.ImportFrom) and node.module != "__future__"]
    path, node = chance.choice(nodes)
    lines = files[path].split(b"\n")
    lines[node.lineno - 1] = b"import typing\nif typing.TYPE_CHECKING: " + lines[node.lineno - 1]
    return {path: b"\n".join(lines)}


def cut_short():
    path = chance.choice([path for path in modules if b"(\n" in files[path]])
    return {path: files[path][: files[path].rindex(b"(\n") + 2]}


def break_command():
    target = chance.choice(commands(files))
    wrong = chance.choice([target + "_gone", target.replace(":", "_gone:")])
    return {entry_points: files[entry_points].replace(target.encode(), wrong.encode())}


def drop_dependency():
    name = chance.choice(sorted(dependencies)).replace("_", "[-_]")
    return {metadata: re.sub(rb"(?im)^Requires-Dist: *%s\b.*\n" % name.encode(), b"", files[metadata])}


def absent():
    module = module_of(chance.choice(modules))
    return chance.choice(["import made_up_kettle", f"from {module} import made_up_name", f"import {module}.made_up_part"])


DAMAGES = {
    "module left out": lambda: move(None),
    "letter case": lambda: move(lambda path: re.sub(r"[a-z](?=[^/]*\.py$)", lambda letter: letter[0].upper(), path, count=1)),
    "stub alone": lambda: move(lambda path: path + "i"),
    "definition renamed": rename_definition,
    "import deferred": defer_import,
    "file cut short": cut_short,
    "absent import": lambda: append(absent()),
    "guarded import": lambda: append(chance.choice(GUARDS).format(absent())),
    "newer Python": lambda: append(chance.choice(NOVELTIES)),
    "newer Python again": lambda: append(chance.choice(NOVELTIES)),
    "command": break_command,
    "dependency dropped": drop_dependency,
    "data left out": lambda: {chance.choice([path for path in used if path not in modules and ".dist-info" not in path]): None},
}


def lay(paths, release):
    for path in paths:
        if path in release:
            (site / path).write_bytes(release[path])
        else:
            (site / path).unlink()


old, results = pack(files, "old.whl"), []
for number, (kind, damage) in enumerate(DAMAGES.items()):
    try:
        changes = damage()
    except IndexError:  # The wheel has nothing of this kind.
        continue
    release = {path: content for path, content in {**files, **changes}.items() if content is not None}
    # A public module that is removed and that nothing else needs is a change of the API.
    removed = [module_of(path) for path in changes if path not in release and path + "i" not in release]
    targets = [name for name in intact["loaded"] if ":" not in name and name not in removed]
    targets += [new for was, new in zip(commands(files), commands(release)) if was in intact["loaded"]]
    lay(changes, release)
    errors = load(targets, release)["errors"]
    lay(changes, files)
    results.append({"kind": kind, "paths": list(changes), "old": old, "new": pack(release, f"{number}.whl"), "error": "".join(errors)})
print(json.dumps(results))
