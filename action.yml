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
  comment:
    description: With true, keeps one comment on the pull request up to date. The job needs to write to pull-requests.
    default: "false"
  token:
    description: The token for that comment.
    default: ${{ github.token }}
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
    - name: Comment on the pull request
      if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request.number }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PKGDIFF_ARGS: ${{ inputs.args }}
        PKGDIFF_COMMAND: ${{ inputs.command }}
        PKGDIFF_FAIL_ON: ${{ inputs.fail-on }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        TOKEN: ${{ inputs.token }}
      # A fork's token cannot write. That must not decide the gate.
      run: |
        report=$RUNNER_TEMP/pkgdiff.md
        env -u TOKEN "$RUNNER_TEMP/pkgdiff" "$PKGDIFF_COMMAND" "--fail-on=$PKGDIFF_FAIL_ON" $PKGDIFF_ARGS --format markdown >"$report" || true
        [ -s "$report" ] || echo "**pkgdiff could not do its job.** The log of this run says why." >"$report"
        "$GITHUB_ACTION_PATH/scripts/comment" "$GITHUB_JOB" "$report" || echo "::warning::pkgdiff could not write its comment; the report is in the job summary"
