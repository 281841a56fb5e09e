version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - errorlint
    - lll
    - misspell
    - nilerr
    - unconvert
    - wastedassign
  exclusions:
    presets:
      - std-error-handling
    rules:
      # A test quotes source and output as they are.
      - path: _test\.go
        linters: [lll]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
