version: 2
project_name: pkgdiff
before:
  hooks:
    - go run ./release/manual .work/manual
builds:
  - main: ./cmd/pkgdiff
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - src: .work/manual/completions/*
        dst: completions
      - src: .work/manual/man/*
        dst: man
checksum:
  name_template: checksums.txt
snapshot:
  # This form is a version for npm and, with its dash as a dot, for pip.
  version_template: "{{ if .IsGitDirty }}{{ incpatch .Version }}-dev{{ .CommitTimestamp }}{{ else if eq .Summary .Tag }}{{ .Version }}{{ else }}{{ incpatch .Version }}-dev{{ .CommitTimestamp }}{{ end }}"
release:
  disable: true
changelog:
  disable: true
