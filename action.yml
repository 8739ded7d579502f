name: pkgdiff
description: Fail a job on a change to a package that its version does not announce.
inputs:
  args:
    description: The arguments of the command, separated by white space. Globs are expanded.
    required: true
  command:
    description: check, or lock.
    default: check
  fail-on:
    description: semver, breaking, risky, any or never. By default the policy file or the command decides.
    default: ""
  working-directory:
    description: Where to run.
    default: .
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - name: Build pkgdiff
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/pkgdiff" ./cmd/pkgdiff
    - name: Run the gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PKGDIFF_ARGS: ${{ inputs.args }}
        PKGDIFF_COMMAND: ${{ inputs.command }}
        PKGDIFF_FAIL_ON: ${{ inputs.fail-on }}
      # The arguments are split and globbed, and never evaluated. The second run is served by the cache.
      run: |
        gate=("$RUNNER_TEMP/pkgdiff" "$PKGDIFF_COMMAND" "--fail-on=$PKGDIFF_FAIL_ON" $PKGDIFF_ARGS)
        "${gate[@]}" --format markdown --all >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
        "${gate[@]}" --format github
