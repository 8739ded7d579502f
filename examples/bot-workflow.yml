name: upgrades
on: pull_request
permissions:
  contents: read
  pull-requests: write
# A later push takes over, so that an older report cannot replace a newer one.
concurrency:
  group: upgrades-${{ github.event.pull_request.number }}
  cancel-in-progress: true
jobs:
  review:
    if: contains(fromJSON('["dependabot[bot]", "renovate[bot]"]'), github.event.pull_request.user.login)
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
          comment: true
