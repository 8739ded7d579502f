repos:
  - repo: local
    hooks:
      - id: pkgdiff-lock
        name: no upgrade breaks the code in src
        entry: pkgdiff lock --base HEAD --used-by src --fail-on breaking
        language: system
        files: lock|requirements|shrinkwrap
        pass_filenames: false
      - id: pkgdiff-check
        name: no break without a version that says so
        entry: pkgdiff check .
        language: system
        pass_filenames: false
