name: Surface
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: npm ci && npm pack
      # A copy of this repository, as a submodule or a second checkout.
      - uses: ./tools/pkgdiff
        with:
          args: "*.tgz"
