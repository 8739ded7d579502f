"""Checks a list of claims about a package against CPython's own view: exports.py < CLAIMS.

CLAIMS maps a module to its names, and each name to its parameters or its members.
"""

import ast
import importlib
import inspect
import json
import sys
import types
import warnings

warnings.simplefilter("ignore")
problems, checked = [], 0


# A lazy object may claim another class, so only its real one is asked.
def is_class(value):
    return issubclass(type(value), type)


def is_function(value):
    return type(value) is types.FunctionType


def written_here(value, module):
    return is_function(value) and value.__code__.co_filename == module.__file__ and not hasattr(value, "__wrapped__")


def exists(module, name):
    try:
        return hasattr(module, name)
    except ImportError:
        return False


def conditional_names(module):
    """What only some platforms, versions or type checkers define."""
    blocks = [node for node in ast.walk(ast.parse(inspect.getsource(module))) if isinstance(node, (ast.If, ast.Try))]
    nodes = [node for block in blocks if "__main__" not in ast.dump(getattr(block, "test", block)) for node in ast.walk(block)]
    stored = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return stored | {getattr(node, "asname", None) or getattr(node, "name", None) for node in nodes}


for module_name, claims in json.load(sys.stdin).items():
    try:
        module = importlib.import_module(module_name)
    except BaseException:
        continue  # It needs an optional dependency or another platform.
    defined = [n for n, v in vars(module).items() if (is_class(v) or is_function(v)) and v.__module__ == module_name]
    for name in getattr(module, "__all__", defined):
        if not name.startswith("_") and name not in claims:
            problems.append(f"{module_name}.{name} is missed")
    for name, claim in claims.items():
        checked += 1
        if not claim["public"]:
            continue
        if not exists(module, name):
            if name not in conditional_names(module):
                problems.append(f"{module_name}.{name} does not exist")
            continue
        value = getattr(module, name)
        if claim["parameters"] is not None and written_here(value, module):
            actual = [p.name for p in inspect.signature(value).parameters.values() if not (p.kind == p.KEYWORD_ONLY and p.name[0] == "_")]
            if actual != claim["parameters"]:
                problems.append(f"{module_name}.{name} takes {actual}")
        if claim["members"] is not None and is_class(value):
            for member, found in vars(value).items():
                inner = found.fget if type(found) is property else found.__func__ if type(found) in (staticmethod, classmethod) else found
                if not member.startswith("_") and written_here(inner, module) and member not in claim["members"]:
                    problems.append(f"{module_name}.{name}.{member} is missed")
            problems += [f"{module_name}.{name}.{m} does not exist" for m, is_method in claim["members"].items() if is_method and not hasattr(value, m) and m not in conditional_names(sys.modules[value.__module__])]

print(json.dumps({"checked": checked, "problems": problems}))
