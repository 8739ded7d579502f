name: pkgdiff
on: pull_request
permissions:
  contents: read
jobs:
  # Does this pull request break the package's users, without a version that says so?
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: npm ci && npm pack
      # The Action is in pkgdiff's repository. This takes your organisation's copy; a private one needs a token.
      - uses: actions/checkout@v6
        with:
          repository: ${{ github.repository_owner }}/pkgdiff
          path: .pkgdiff-action
      - uses: ./.pkgdiff-action
        with:
          args: "*.tgz"
  # Does it move a dependency in a way that breaks the code in src?
  lock:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/checkout@v6
        with:
          repository: ${{ github.repository_owner }}/pkgdiff
          path: .pkgdiff-action
      - uses: ./.pkgdiff-action
        with:
          command: lock
          args: --base origin/${{ github.base_ref }} --used-by src
          fail-on: breaking
