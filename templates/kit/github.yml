# Runs the kit's visible tests on every push. This is feedback, not a grade: whoever can push can
# change this file and the tests, and the hidden tests are not here.
#
# Isolation: GitHub's throw-away virtual machine, and inside it pargrade's full sandbox, for which
# one step allows user namespaces. Do not move this job to a self-hosted runner that holds secrets.
name: pargrade

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pargrade-${{ github.ref }}
  cancel-in-progress: true

jobs:
  self-test:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/cache/restore@v4
        id: cache
        with:
          path: ${{ runner.temp }}/pargrade
          key: pargrade-ubuntu-24.04-${{ hashFiles('task.pargrade/pargrade.tar.gz') }}
      - name: Install pargrade
        run: bash task.pargrade/install.sh "$RUNNER_TEMP/pargrade"
      # Before the tests, so that it is kept when they fail.
      - uses: actions/cache/save@v4
        if: steps.cache.outputs.cache-hit != 'true'
        with:
          path: ${{ runner.temp }}/pargrade
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - name: Allow the sandbox
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Run the visible tests
        run: |
          status=0
          "$RUNNER_TEMP/pargrade/bin/pargrade" test --allow-skipped >"$RUNNER_TEMP/feedback" || status=$?
          # Indented, so that nothing that a program printed is read as a command or as Markdown.
          sed 's/^/    | /' "$RUNNER_TEMP/feedback" | tee -a "$GITHUB_STEP_SUMMARY"
          exit "$status"
