# Fuzzes for an hour each night, and goes on from the last night's corpus. See docs/fuzzing.md.
name: campaign
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  campaign:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      # A cache entry never changes, so each run saves its own and restores the newest.
      - uses: actions/cache/restore@v5
        with:
          path: ${{ runner.temp }}/corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-
      - shell: bash # which, when it is named, keeps the status of a pipe's first command
        run: .ci/campaign -time 1h -cache "$RUNNER_TEMP/corpus" | sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/cache/save@v5
        with:
          path: ${{ runner.temp }}/corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: findings
          path: "**/testdata/fuzz"
