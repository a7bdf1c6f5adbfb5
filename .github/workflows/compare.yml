# Fails a pull request that makes the engine slower. See docs/harness.md.
name: compare
on: pull_request
permissions:
  contents: read
jobs:
  compare:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2 # HEAD is the merge of the pull request, and its first parent is the base
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - shell: bash # which, when it is named, keeps the status of a pipe's first command
        run: .ci/compare -o "$RUNNER_TEMP/samples.txt" HEAD^ | tee -a "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: samples
          path: ${{ runner.temp }}/samples.txt
