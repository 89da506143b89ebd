version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - nilnesserr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # A deferred Close is of a file that was only read; written files check theirs.
        - (*os.File).Close
        - (golang.org/x/sys/windows.Token).Close
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [boundrun]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
