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
  version_template: "{{ .Env.VERSION }}"
release:
  disable: true
changelog:
  disable: true
