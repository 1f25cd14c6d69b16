version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - misspell
    - nolintlint
    - unconvert
    - usetesting
    - wastedassign
  exclusions:
    presets:
      # Errors from closing a file that was only read, and from printing.
      - std-error-handling
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
