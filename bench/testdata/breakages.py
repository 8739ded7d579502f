"""Lists what griffe finds between two unpacked releases: breakages.py PACKAGE OLD NEW."""

import sys

import griffe

old, new = (griffe.load(sys.argv[1], search_paths=[folder], allow_inspection=False) for folder in sys.argv[2:])
for breakage in griffe.find_breaking_changes(old, new):
    print(breakage.explain())
