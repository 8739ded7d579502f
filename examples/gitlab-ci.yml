workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"

variables:
  GIT_DEPTH: "0"

# Set PKGDIFF_REPOSITORY to the address of your copy of pkgdiff.
pkgdiff:
  stage: build
  image: golang:1.26
  script:
    - git clone --depth 1 "$PKGDIFF_REPOSITORY" .pkgdiff-source
    - CGO_ENABLED=0 go build -C .pkgdiff-source -trimpath -o ../.bin/pkgdiff ./cmd/pkgdiff
  artifacts:
    paths: [.bin/pkgdiff]

# Does this merge request break the package's users, without a version that says so?
check:
  image: node:24
  before_script:
    - npm ci
  script:
    - npm run build --if-present
    - .bin/pkgdiff check --each

# Does it move a dependency in a way that breaks the code in src?
lock:
  image: node:24
  script:
    - .bin/pkgdiff lock --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --used-by src --format html -o upgrades.html
    - .bin/pkgdiff lock --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --used-by src --fail-on breaking
  artifacts:
    when: always
    expose_as: Upgrades
    paths: [upgrades.html]
