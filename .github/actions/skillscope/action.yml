name: skillscope
description: Fail when an agent would lose a skill, and report what a pull request changes in the prompt.
inputs:
  strict:
    description: Fail on warnings too, such as a skill that a sub-agent or one of several agents loses.
    default: "true"
  sources:
    description: Folders of skills, with spaces between them. By default they are the project's.
    default: ""
runs:
  using: composite
  steps:
    # The program is built from the action's own revision, once, and then comes from the cache.
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../../.."
        hash=$(find . -type f ! -path './.git/*' | sort | git hash-object --stdin-paths | git hash-object --stdin)
        printf 'hash=%s\ngo=%s\n' "$hash" "$(sed -n 's/^go //p' go.mod)" >>"$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/skillscope" >>"$GITHUB_PATH"
    - id: cache
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/skillscope
        key: skillscope-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v7
      with:
        go-version: ${{ steps.source.outputs.go }}
        cache: false
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH/../../.." -trimpath -o "$RUNNER_TEMP/skillscope/" .
    - if: steps.cache.outputs.cache-hit != 'true' # saved now, since a failed check would skip it at the end
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/skillscope
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      env:
        SOURCES: ${{ inputs.sources }}
        STRICT: ${{ inputs.strict }}
      run: |
        set -f # skillscope expands a pattern itself
        status=0
        skillscope check --strict="$STRICT" --format github -- $SOURCES || status=$?
        if [ -n "$GITHUB_BASE_REF" ]; then
          skillscope diff --against "git:origin/$GITHUB_BASE_REF" --format markdown -- $SOURCES >>"$GITHUB_STEP_SUMMARY"
        fi
        exit "$status"
