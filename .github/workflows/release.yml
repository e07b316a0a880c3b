name: Release
on:
  push:
    tags: ["v*"]
permissions: {}
jobs:
  release:
    runs-on: ubuntu-latest
    permissions:
      contents: write # to draft the release
      id-token: write # PyPI and npm trust this workflow, so that no token is stored
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
          cache: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: astral-sh/setup-uv@v10.0.1
        with:
          enable-cache: false
      - run: go test ./...
      - run: .release/build "$GITHUB_REF_NAME"
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes .dist/*
        env:
          GH_TOKEN: ${{ github.token }}
      # Set this variable once the names are registered, with this workflow as their trusted publisher.
      - if: vars.PUBLISH_PACKAGES == 'true'
        run: |
          uv publish --trusted-publishing always .dist/*.whl
          case $GITHUB_REF_NAME in *-*) tag=next ;; *) tag=latest ;; esac
          for package in .dist/skillscope-{linux,darwin,win32}-*.tgz ".dist/skillscope-${GITHUB_REF_NAME#v}.tgz"; do
            npm publish --tag "$tag" "./$package"
          done
