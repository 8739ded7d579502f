version: "2"
run:
  build-tags: [e2e]
formatters:
  enable: [gofmt]
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usestdlibvars, wastedassign]
  exclusions:
    presets: [std-error-handling]
  settings:
    errcheck:
      # A buffered writer remembers its first error, which its Flush returns.
      exclude-functions: [(*bufio.Writer).Write, (*bufio.Writer).WriteByte, (*bufio.Writer).WriteString, fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      # Imports run one way, from the last rule to the first. docs/architecture.md draws the layers.
      rules:
        base:
          list-mode: lax
          files: ["**/internal/{bytesize,digest,git,ini,lex/*,linediff,nearest,parallel,pyreq,report,safetext,textfile}/*.go"]
          deny: [{ pkg: pkgdiff/, desc: the base imports nothing of the project }]
        formats:
          list-mode: lax
          files: ["**/internal/{archive,cache,jsontree,pathmap,rule,terminal,version}/*.go", "!$test"]
          allow: [pkgdiff/internal/bytesize, pkgdiff/internal/jsontree, pkgdiff/internal/report, pkgdiff/internal/safetext, pkgdiff/internal/textfile]
          deny: [{ pkg: pkgdiff/, desc: a format imports only the base }]
        output:
          list-mode: lax
          files: ["**/internal/{gate,render}/*.go", "!$test"]
          allow:
            [pkgdiff/internal/bytesize, pkgdiff/internal/linediff, pkgdiff/internal/nearest, pkgdiff/internal/parallel,
             pkgdiff/internal/report, pkgdiff/internal/rule, pkgdiff/internal/safetext, pkgdiff/internal/textfile]
          deny: [{ pkg: pkgdiff/, desc: the gate and the renderers know only the report }]
        analyses:
          list-mode: lax
          files: ["**/internal/{changelog,diff,load,lockfile,manifest,readable,registry,signal,surface,usage}/**", "!$test"]
          deny:
            - { pkg: pkgdiff/internal/cli, desc: an analysis does not know its callers }
            - { pkg: pkgdiff/internal/compare, desc: an analysis does not know its callers }
            - { pkg: pkgdiff/internal/ecosystem, desc: an analysis does not know its callers }
            - { pkg: pkgdiff/internal/gate, desc: an analysis does not judge }
            - { pkg: pkgdiff/internal/render, desc: an analysis does not print }
            - { pkg: pkgdiff/internal/source, desc: an analysis does not know its callers }
        reading:
          list-mode: lax
          files: ["**/internal/diff/*.go", "**/internal/readable/reprint/*.go", "!$test"]
          deny: [{ pkg: pkgdiff/internal/readable, desc: the byte diff and the reprint know nothing of folds }]
        loading:
          list-mode: lax
          files: ["**/internal/load/*.go", "!$test"]
          deny: [{ pkg: pkgdiff/internal/load/, desc: the comparison of faults knows no language }]
        model:
          list-mode: lax
          files: ["**/internal/surface/*.go", "!$test"]
          allow: [pkgdiff/internal/archive$, pkgdiff/internal/report$]
          deny: [{ pkg: pkgdiff/, desc: the model knows no language and no comparison }]
        relate:
          list-mode: lax
          files: ["**/internal/surface/{notation,relate}/*.go", "!$test"]
          allow: [pkgdiff/internal/surface$]
          deny: [{ pkg: pkgdiff/, desc: a relation knows only the model }]
        match:
          list-mode: lax
          files: ["**/internal/surface/match/*.go", "!$test"]
          allow: [pkgdiff/internal/nearest$, pkgdiff/internal/surface$, pkgdiff/internal/surface/notation$, pkgdiff/internal/surface/relate$]
          deny: [{ pkg: pkgdiff/, desc: matching knows no rules or levels }]
        reach:
          list-mode: lax
          files: ["**/internal/surface/reach/*.go", "!$test"]
          allow: [pkgdiff/internal/surface$, pkgdiff/internal/surface/match$, pkgdiff/internal/surface/relate$]
          deny: [{ pkg: pkgdiff/, desc: reach knows no rules }]
        judge:
          list-mode: lax
          files: ["**/internal/surface/judge/*.go", "!$test"]
          deny:
            - { pkg: pkgdiff/internal/surface/pulumi, desc: the judge knows no language }
            - { pkg: pkgdiff/internal/surface/python, desc: the judge knows no language }
            - { pkg: pkgdiff/internal/surface/typescript, desc: the judge knows no language }
        languages:
          list-mode: lax
          files: ["**/internal/surface/{pulumi,python,typescript}/*.go", "!$test"]
          allow: [pkgdiff/internal/surface/code$]
          deny: [{ pkg: pkgdiff/internal/surface/, desc: a language knows only the model }]
        neutral:
          list-mode: lax
          files: ["**/internal/{cli,compare,inspect,source,upgrade}/*.go", "!$test"]
          deny:
            - { pkg: pkgdiff/internal/load/, desc: go through internal/ecosystem }
            - { pkg: pkgdiff/internal/manifest/, desc: go through internal/ecosystem }
            - { pkg: pkgdiff/internal/registry/, desc: go through internal/ecosystem }
            - { pkg: pkgdiff/internal/surface/pulumi, desc: go through internal/ecosystem }
            - { pkg: pkgdiff/internal/surface/python, desc: go through internal/ecosystem }
            - { pkg: pkgdiff/internal/surface/typescript, desc: go through internal/ecosystem }
        wiring:
          list-mode: lax
          files: ["**/internal/{compare,ecosystem,inspect,source,upgrade}/*.go", "!$test"]
          deny:
            - { pkg: pkgdiff/internal/gate, desc: only the commands judge }
            - { pkg: pkgdiff/internal/render, desc: only the commands print }
        product:
          list-mode: lax
          files: ["**/internal/**", "**/cmd/**", "**/release/**", "!$test"]
          deny: [{ pkg: pkgdiff/internal/fixture, desc: fixtures are no part of a release }]
