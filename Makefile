# Tools and real packages go in WORK, and are never committed.
WORK ?= $(CURDIR)/.work
FUZZTIME ?= 2m
export WORK
export PATH := $(WORK)/bin:$(PATH)

.PHONY: build test race lint e2e bench fuzz golden dist clean

build:
	CGO_ENABLED=0 go build -trimpath -o bin/pkgdiff ./cmd/pkgdiff

test:
	go test $(TESTFLAGS) ./...

# More threads than a small machine has cores, or one worker may do all the work and hide a race.
race:
	GOMAXPROCS=8 GORACE=atexit_sleep_ms=0 go test -race ./...

lint:
	scripts/install-tools golangci-lint javascript
	golangci-lint run ./...
	$(WORK)/javascript/node_modules/.bin/oxlint --deny-warnings internal/render/page release/packages
	$(WORK)/javascript/node_modules/.bin/tsc --allowJs --checkJs --noEmit --strict --target es2024 --lib es2024,dom,dom.iterable internal/render/page/*.js

e2e: build
	scripts/install-tools e2e
	go test -tags e2e -count=1 -parallel 4 -timeout 20m -v $(TESTFLAGS) ./e2e

bench: build
	scripts/install-tools bench
	go run ./bench $(BENCHFLAGS)

fuzz:
	scripts/fuzz $(FUZZTIME)

golden:
	go test ./cmd/pkgdiff -update

# The commit's tag, or else a form that npm takes as it is, and pip with its dash as a dot.
VERSION ?= $(or $(patsubst v%,%,$(shell git describe --tags --exact-match --match 'v*' 2>/dev/null)),0.0.0-dev$(shell git log -1 --format=%ct))

dist:
	scripts/install-tools goreleaser
	VERSION=$(VERSION) goreleaser release --snapshot --clean
	go run ./release/packages dist

clean:
	rm -rf bin dist .work
