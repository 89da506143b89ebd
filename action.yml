name: boundrun
description: Install boundrun and run the gates of a Godot project's boundrun.toml.
branding:
  icon: check-circle
  color: blue

inputs:
  from:
    description: A release's folder, archive or URL, or a git URL. By default, this action's own source is built.
    default: ""
  working-directory:
    description: The folder with boundrun.toml, or one below it. The engine, report and junit paths start here.
    default: "."
  engine:
    description: The Godot program. By default it is found by GODOT_BIN, boundrun.toml or PATH.
    default: ""
  gates:
    description: The gates to run, one on each line. By default, all.
    default: ""
  keep-going:
    description: Whether to run the remaining gates after one fails, true or false. By default, boundrun.toml decides.
    default: ""
  report:
    description: A file for the result as JSON.
    default: ""
  junit:
    description: A file for the result as JUnit XML.
    default: ""
  install-only:
    description: Set to true to put boundrun on PATH and run nothing.
    default: "false"

outputs:
  exit-code:
    description: The exit code of boundrun verify.
    value: ${{ steps.verify-unix.outputs.exit-code || steps.verify-windows.outputs.exit-code }}

# Inputs reach the scripts only through env, so that none is ever read as code.
# Windows has steps of its own, since a self-hosted runner may have neither bash nor PowerShell 7.
runs:
  using: composite
  steps:
    - name: Set up Go
      if: inputs.from == ''
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Install boundrun
      if: runner.os != 'Windows'
      shell: sh
      env:
        INPUT_FROM: ${{ inputs.from }}
      run: |
        export PATH="$RUNNER_TEMP/boundrun/bin:$PATH"
        sh "$GITHUB_ACTION_PATH/install.sh" --from "${INPUT_FROM:-$GITHUB_ACTION_PATH}" --prefix "$RUNNER_TEMP/boundrun"
        printf '%s\n' "$RUNNER_TEMP/boundrun/bin" >>"$GITHUB_PATH"

    - name: Install boundrun
      if: runner.os == 'Windows'
      shell: powershell
      env:
        INPUT_FROM: ${{ inputs.from }}
      run: |
        [string]$source = if ($env:INPUT_FROM) { $env:INPUT_FROM } else { $env:GITHUB_ACTION_PATH }
        [string]$prefix = Join-Path $env:RUNNER_TEMP 'boundrun'
        [string]$bin = Join-Path $prefix 'bin'
        $env:PATH = $bin + [IO.Path]::PathSeparator + $env:PATH
        & (Join-Path $env:GITHUB_ACTION_PATH 'install.ps1') -From $source -Prefix $prefix
        if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }
        [IO.File]::AppendAllText($env:GITHUB_PATH, "$bin`n")

    - name: Verify
      id: verify-unix
      if: runner.os != 'Windows' && inputs.install-only != 'true'
      shell: sh
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_ENGINE: ${{ inputs.engine }}
        INPUT_GATES: ${{ inputs.gates }}
        INPUT_KEEP_GOING: ${{ inputs.keep-going }}
        INPUT_REPORT: ${{ inputs.report }}
        INPUT_JUNIT: ${{ inputs.junit }}
      run: |
        set -- ${INPUT_ENGINE:+"--engine=$INPUT_ENGINE"} ${INPUT_KEEP_GOING:+"--keep-going=$INPUT_KEEP_GOING"} \
          ${INPUT_REPORT:+"--report=$INPUT_REPORT"} ${INPUT_JUNIT:+"--junit=$INPUT_JUNIT"} --
        while read -r gate; do
          [ -z "$gate" ] || set -- "$@" "$gate"
        done <<GATES
        $INPUT_GATES
        GATES
        code=0
        boundrun verify "$@" || code=$?
        echo "exit-code=$code" >>"$GITHUB_OUTPUT"
        exit "$code"

    - name: Verify
      id: verify-windows
      if: runner.os == 'Windows' && inputs.install-only != 'true'
      shell: powershell
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_ENGINE: ${{ inputs.engine }}
        INPUT_GATES: ${{ inputs.gates }}
        INPUT_KEEP_GOING: ${{ inputs.keep-going }}
        INPUT_REPORT: ${{ inputs.report }}
        INPUT_JUNIT: ${{ inputs.junit }}
      run: |
        [string[]]$arguments = @(
          if ($env:INPUT_ENGINE) { "--engine=$env:INPUT_ENGINE" }
          if ($env:INPUT_KEEP_GOING) { "--keep-going=$env:INPUT_KEEP_GOING" }
          if ($env:INPUT_REPORT) { "--report=$env:INPUT_REPORT" }
          if ($env:INPUT_JUNIT) { "--junit=$env:INPUT_JUNIT" }
          '--'
          "$env:INPUT_GATES" -split "`n" | ForEach-Object { $_.Trim() } | Where-Object { $_ }
        )
        boundrun verify @arguments
        [IO.File]::AppendAllText($env:GITHUB_OUTPUT, "exit-code=$LASTEXITCODE`n")
        exit $LASTEXITCODE
