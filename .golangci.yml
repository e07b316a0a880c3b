version: "2"
run:
  build-tags: [conformance]
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, lll, misspell, nilerr, nolintlint, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      # Output goes through a buffer whose error is reported once, at the end; the rest close what was only read.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    gocritic:
      disable-all: true
      enabled-checks: [ruleguard]
      settings:
        ruleguard:
          failOn: all
          rules: ${base-path}/ui/acceptance/lintrules/rules.go
    lll:
      tab-width: 4
    misspell:
      ignore-rules: [misspelt]
    depguard:
      rules:
        everywhere:
          deny:
            - pkg: charm.land/lipgloss/v2/compat
              desc: it queries the terminal at start-up, which stalls every command
  exclusions:
    rules:
      - linters: [lll]
        path: _test\.go # they hold whole files and screens as literals
      - linters: [errcheck]
        source: 'defer .*\.(Close|RemoveAll)\('
