# Runs our own action, on the part of the example library that has no fault.
name: Skills
on: pull_request
permissions:
  contents: read
jobs:
  skills:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: ./.github/actions/skillscope
        with:
          sources: examples/demo/base
