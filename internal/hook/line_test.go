package hook

import (
	"strings"
	"testing"
)

const exitCodeKept = "; exit $LASTEXITCODE"

// agent sends lines to one of Claude Code's tools.
type agent struct {
	t    *testing.T
	tool string
}

func sendingTo(t *testing.T, tool string) agent {
	return agent{t, tool}
}

// isTold gives the corrected line, or the whole reason if there is none, or empty if the line is let through.
func (a agent) isTold(line string) string {
	reason := claudeReason(a.t, claudeCall(a.tool, line))
	if _, corrected, found := strings.Cut(reason, "Run this instead:\n"); found {
		return corrected
	}
	return reason
}

func (a agent) wantAnswer(line, want string) {
	a.t.Helper()
	got := a.isTold(line)
	if got != want {
		a.t.Errorf("for   %s\nhave  %s\nwant  %s", line, got, want)
	}
	if want != "" && want != withoutCorrection && a.isTold(want) != "" {
		a.t.Errorf("the correction is denied too: %s", want)
	}
}

// wantCorrected takes lines with ▲ where boundrun belongs, and △ where it needs --watch.
func (a agent) wantCorrected(lines ...string) {
	a.t.Helper()
	for _, marked := range lines {
		want := strings.NewReplacer("▲", "boundrun ", "△", "boundrun --watch ").Replace(marked)
		if a.tool == "PowerShell" {
			want += exitCodeKept
		}
		a.wantAnswer(strings.NewReplacer("▲", "", "△", "").Replace(marked), want)
	}
}

func (a agent) wantDeniedWithoutCorrection(lines ...string) {
	a.t.Helper()
	for _, line := range lines {
		a.wantAnswer(line, withoutCorrection)
	}
}

func (a agent) wantLetThrough(lines ...string) {
	a.t.Helper()
	for _, line := range lines {
		a.wantAnswer(line, "")
	}
}

func TestShellLinesAreCorrected(t *testing.T) {
	sendingTo(t, "Bash").wantCorrected(
		`▲godot`,
		`cd game && ▲"$GODOT_BIN" --headless -s run.gd >log 2>&1`,
		`▲godot4 --import; ▲godot4 --headless || echo "ünïcode" && (▲godot3-server -s a.gd) &`,
		"echo one\n▲godot --headless \\\n  -s run.gd # godot",
		`out=$(▲godot --headless); echo "$(▲godot -s a.gd)" `+"`▲godot -s b.gd`",
		`diff <(▲godot -s a.gd) want.txt`,
		`if ! ▲godot --headless; then exit 1; fi`,
		`for t in a b; do time ▲godot -s "$t.gd"; done`,
		`run() { ▲godot --headless "$@"; }; run -s a.gd`,
		`A=1 B="x y" ▲env -u C D=2 nice -n 5 xvfb-run -a -s "-screen 0 1x1x24" godot`,
		`exec ▲godot --headless`, `command ▲godot --headless`, `nohup ▲godot --headless >log &`,
		`sudo -u ci ▲nice godot -s a.gd`, `sudo -uubuntu ▲godot`,
		`ls *.gd | xargs -n 1 ▲godot --check-only -s`,
		`find . -name '*.gd' -exec ▲godot --check-only -s {} \;`,
		`▲flatpak run org.godotengine.Godot --headless`,
		`▲"/Applications/My Tools/Godot.app/Contents/MacOS/Godot" --headless`,
		`▲/opt/my\ tools/godot --headless`, `▲\godot --headless`, `▲'C:\Godot\Godot_v4.5-stable_win64.exe' --headless`,
		`▲~/bin/godot --headless`, `▲"$HOME/Godot_v${V}-stable_linux.x86_64" --headless`,
		`▲/Applications/Summer.app/Contents/MacOS/Summer --headless`, `▲"$SUMMER_ENGINE_BINARY" --headless`,
		`▲${GODOT:-godot} --headless`, `▲"${GODOT_BIN:?}" --headless`,
		`GODOT_BIN=/opt/fork/engine; ▲$GODOT_BIN --headless`,
		`GODOT=$(command -v godot4 || command -v godot); ▲$GODOT --headless`,
		`eval ▲godot --headless`,
		"cat <<EOF\ngodot $(▲godot -s a.gd)\nEOF",
		`boundrun check && ▲godot --headless`, `▲godot -s a.gd -- --help`,
		`△godot -e`, `△godot game/project.godot &`, `▲godot -e --headless --quit`, `▲godot3 -e -q`, `▲godot -e --quit-after "$N"`,
	)
}

func TestEngineInsideAScriptIsDeniedWithoutCorrection(t *testing.T) {
	sendingTo(t, "Bash").wantDeniedWithoutCorrection(
		`bash -c 'cd game && godot --headless'`, `sh -c 'godot --editor'`, `sh -c godot\ --headless`,
		`timeout 9 bash -euo pipefail -c "echo \"a\"; \"$GODOT_BIN\" --headless"`,
		`bash -lc "sh -c 'godot --headless'"`,
		"bash -c \"echo a \\\n b; godot --headless\"",
		`pwsh -NoProfile -Command '& $env:GODOT_BIN --headless'`,
		`godot --import && sh -c 'godot --headless'`,
		`cmd //c godot.exe --headless`,
	)
	sendingTo(t, "PowerShell").wantDeniedWithoutCorrection(
		`cmd /c "godot.exe --headless"`, `bash -c 'godot --headless' 2>&1`,
		`Start-Process -Wait -FilePath "C:\My Tools\godot.exe" -ArgumentList '--headless','-s','a.gd'`,
		`$p = Start-Process $env:GODOT_BIN "--headless" -PassThru`,
		`start godot.exe -WorkingDirectory game`,
		`Start-Process -NoNewWindow -ArgumentList '-s', 'a.gd' godot.exe`,
	)
}

func TestLineThatIsLongOrSteersATerminalIsNotRepeated(t *testing.T) {
	sendingTo(t, "Bash").wantDeniedWithoutCorrection("godot -s '\x1b[2J'", "godot -s '\u202e'", "godot -s "+strings.Repeat("x", 9000))
}

func TestOtherShellLinesAreLetThrough(t *testing.T) {
	sendingTo(t, "Bash").wantLetThrough(
		``, `ls`, `grep -r godot .`, `echo godot --headless`, `echo 'a; godot --headless'`, `which godot`, `command -v godot`, `type godot`,
		`ls -l /opt/godot "$GODOT_BIN"`, `cat project.godot`, `cd godot`, `pgrep godot | xargs echo godot`, `sudo apt install godot3`,
		"apt install \\\n godot3", `timeout 5 grep godot log`, `find . -name godot -exec ls {} +`, `env GODOT_BIN=godot make`,
		`git commit -m "run godot; godot is fast"`, `# godot --headless`, `G=godot; echo $G`, `G=godot; G=ls; $G`, `G=godot $G x`,
		`tools=(godot.exe make)`, `"${GODOT_BIN%/*}"`, `$GODOT_PROJECT/run.sh`, `$UNKNOWN --headless`,
		"cat > run.sh <<'EOF'\ngodot --headless\n$(godot)\nEOF", "python3 - <<EOF\ngodot\nEOF", "bash run.sh <<EOF\ngodot\nEOF",
		`bash -c 'echo godot'`, `bash -n -c 'godot'`, `bash godot`, `bash -c 'boundrun godot --headless'`,
		`boundrun godot --headless`, `/usr/local/bin/boundrun --timeout 5 -- xvfb-run godot`, `timeout 9 env A=1 boundrun "$GODOT_BIN"`,
		`boundrun bash -c 'godot --headless'`, `GODOT="boundrun godot"; $GODOT --headless`, `godot() { boundrun godot "$@"; }; godot -s a.gd`,
		`godot --version`, `"$GODOT_BIN" --headless --help | head`, `timeout 5 godot -h`,
		`summer run`, `npx summer-engine doctor`, `godot-mcp serve`, `./godot_tests.sh`, `gdlint godot`,
		`godot "unclosed`, `godot --headless &&`,
	)
}

func TestTimeoutOnAGameBecomesRunFor(t *testing.T) {
	bash := sendingTo(t, "Bash")
	for line, want := range map[string]string{
		`timeout 10 godot`: `boundrun --run-for 10 godot`,
		`cd game && gtimeout 1.5m "$GODOT_BIN" a.tscn`:         `cd game && boundrun --run-for 1.5m "$GODOT_BIN" a.tscn`,
		`/usr/bin/timeout -k 2 -s KILL 10s godot`:              `boundrun --run-for 10s godot`,
		`timeout --signal=INT --foreground -vk 1 -- 5 godot`:   `boundrun --run-for 5 godot`,
		`timeout --kill-after 3 --preserve-status '5' godot`:   `boundrun --run-for '5' godot`,
		`timeout "${SECS}s" godot --path "$DIR" -- "$@"`:       `boundrun --run-for "${SECS}s" godot --path "$DIR" -- "$@"`,
		`timeout "${SECS:-5}" godot`:                           `boundrun --run-for "${SECS:-5}" godot`,
		`for s in 5 10; do timeout $s godot; done`:             `for s in 5 10; do boundrun --run-for $s godot; done`,
		`A=1 xvfb-run -a timeout 5 nice godot`:                 `A=1 boundrun --run-for 5 xvfb-run -a nice godot`,
		`timeout 5 xvfb-run -s "-screen 0 1x1x24" godot`:       `boundrun --run-for 5 xvfb-run -s "-screen 0 1x1x24" godot`,
		`timeout 5 >log godot`:                                 `boundrun --run-for 5 >log godot`,
		`timeout 5 godot --quit-after 0 -- -s`:                 `boundrun --run-for 5 godot --quit-after 0 -- -s`,
		`for s in a b; do timeout 5 godot $s.tscn; done`:       `for s in a b; do boundrun --run-for 5 godot $s.tscn; done`,
		`timeout 5 godot || true`:                              `boundrun --run-for 5 godot`,
		`cd game && timeout 5 godot >log 2>&1 || :; cat log`:   `cd game && boundrun --run-for 5 godot >log 2>&1; cat log`,
		`timeout 5 godot 2>&1 | grep ERROR || true`:            `boundrun --quiet --run-for 5 godot 2>&1`,
		`timeout 60 godot --import || true; timeout 5 godot &`: `boundrun --timeout 60 godot --import; boundrun --run-for 5 godot &`,
	} {
		bash.wantAnswer(line, want)
	}
	sendingTo(t, "PowerShell").wantAnswer(`timeout 5 godot`, `boundrun --run-for 5 godot`+exitCodeKept)
}

func TestTimeoutOnWhatEndsByItselfBecomesTheTimeLimit(t *testing.T) {
	bash := sendingTo(t, "Bash")
	for _, args := range []string{
		`-s a.gd`, `-d --script a.gd`, `-s`, `--import`, `--headless -e`, `--export-release Web a.html`, `--doctool`,
		`--quit`, `--quit-after 60`, `--quit-after $N`, `-q`, `--headless --check-only`, `--headless --build-solutions`,
		`--headless "$@"`, `$ARGS`, `--run-tests --quit-on-finish`, `res://addons/gut/gui/GutRunner.tscn`, `tests/all.tscn`,
		`res://test_runner.tscn`, `res://scenes/Tests/all.tscn`, `RunAllTests.tscn`, `--headless -- --test`,
	} {
		bash.wantAnswer("timeout 600 godot "+args, "boundrun --timeout 600 godot "+args)
	}
	bash.wantAnswer(`timeout 0 godot`, `boundrun --timeout 0 godot`)
	bash.wantCorrected(`▲timeout soon godot`, `△timeout 9 godot -e`)
}

func TestNoPipeHidesTheExitCode(t *testing.T) {
	bash := sendingTo(t, "Bash")
	for line, want := range map[string]string{
		`godot -s a.gd 2>&1 | tail -5`:                                     `boundrun --quiet godot -s a.gd 2>&1`,
		`timeout 600 godot -s a.gd |& grep -v "a | b" | head -20; echo $?`: `boundrun --quiet --timeout 600 godot -s a.gd; echo $?`,
		`godot --import | tail -1 && godot -s a.gd | grep ERROR`:           `boundrun --quiet godot --import && boundrun --quiet godot -s a.gd`,
		`(cd game && godot -s a.gd) | tail`:                                `(cd game && boundrun --quiet godot -s a.gd)`,
		`for s in a b; do godot -s $s; done | tail`:                        `for s in a b; do boundrun --quiet godot -s $s; done`,
		`ls | tail -1; echo y | godot -s a.gd`:                             `ls | tail -1; echo y | boundrun godot -s a.gd`,
		`godot -s a.gd | tee log | grep ERROR`:                             `set -o pipefail; boundrun godot -s a.gd | tee log`,
		`godot -s a.gd | tee a; godot -s b.gd | tee b`:                     `set -o pipefail; boundrun godot -s a.gd | tee a; boundrun godot -s b.gd | tee b`,
		"godot -s a.gd <<EOF | tail\nyes\nEOF":                             "boundrun --quiet godot -s a.gd <<EOF\nyes\nEOF",
	} {
		bash.wantAnswer(line, want)
	}
	// Without its pipe, each of these would mean something else.
	bash.wantDeniedWithoutCorrection(
		`godot -s a.gd | grep ERROR || echo "no errors"`, `if godot -s a.gd | grep -q OK; then deploy; fi`,
		`last=$(godot -s a.gd | tail -1)`, `godot -s a.gd | tail >log`, `godot -s a.gd | jq .`, `godot -s a.gd | head | tee log`,
	)
	bash.wantLetThrough(`boundrun verify | tail`, `godot --version | head -1`)
}

func TestPowerShellLinesAreCorrected(t *testing.T) {
	sendingTo(t, "PowerShell").wantCorrected(
		`& ▲Godot.exe --headless`, `▲.\Godot_v4.5-stable_win64_console.exe --path C:\game\; ▲godot -s a.gd`,
		`cd game && & ▲"C:\Program Files (x86)\Godot\godot.exe" --headless | Select-Object -Last 5`,
		`& ▲$env:GODOT_BIN --headless`, `& ▲"${env:godot_bin}" --headless`, `& ▲"$env:LOCALAPPDATA\SummerEngine\current\Summer.exe" --headless`,
		`$out = & ▲'C:\it''s\godot.exe' --headless`, `$godot=(Get-Command godot).Source; & ▲$Godot --headless`,
		`$out = (▲godot --headless)`,
		`if (Test-Path a.gd) { ▲godot -s a.gd } else { ▲godot --headless }`,
		`Get-ChildItem *.gd | ForEach-Object { & ▲godot -s $_.Name }`,
		"▲godot --headless `\n  -s a.gd", `& △godot.exe -e`,
	)
}

func TestPowerShellKeepsTheExitCode(t *testing.T) {
	powerShell := sendingTo(t, "PowerShell")
	for line, want := range map[string]string{
		"godot -s a.gd;\r\n":                      "boundrun godot -s a.gd" + exitCodeKept,
		"godot -s a.gd; Exit $LastExitCode":       "boundrun godot -s a.gd; Exit $LastExitCode",
		"godot -s a.gd # tests":                   "boundrun godot -s a.gd # tests\nexit $LASTEXITCODE",
		"godot --% -s a.gd":                       "boundrun godot --% -s a.gd\nexit $LASTEXITCODE",
		"git pull 2>&1; godot 2>&1 | Out-String":  "git pull 2>&1; boundrun godot | Out-String" + exitCodeKept,
		"& $env:GODOT_BIN -s a.gd *>&1 >test.log": "& boundrun $env:GODOT_BIN -s a.gd >test.log" + exitCodeKept,
	} {
		powerShell.wantAnswer(line, want)
	}
	powerShell.wantDeniedWithoutCorrection(
		`godot -s a.gd | findstr.exe ERROR`, `godot -s a.gd | Out-String | tail -5`, `godot -s a.gd 2>&1 | Select-Object -First 20`,
	)
	powerShell.wantCorrected(`▲godot -s a.gd | Select-Object -Last 20`, `▲godot --import; ls | select -First 1`)
}

func TestOtherPowerShellLinesAreLetThrough(t *testing.T) {
	sendingTo(t, "PowerShell").wantLetThrough(
		`& boundrun.exe $env:GODOT_BIN --headless`, `& $env:GODOT_BIN --version`,
		`$env:GODOT_BIN`, `"C:\Godot\godot.exe"`, `$env:GODOT_BIN = "C:\Godot\godot.exe"`, `Test-Path $env:GODOT_BIN`,
		`Get-Process godot | Select-String godot`, `Write-Host "a; godot" # ; godot`, `<# ; godot #> ls`, `$h = @{ godot = 1 }`,
		"$text = @'\ngodot --headless\n'@", `Start-Process notepad godot.exe`, `Start-Process godot.exe '--version'`,
		`Start-Process -WorkingDirectory godot make`, `Start-Process boundrun 'godot.exe', '--headless'`,
		`godot "unclosed`, `(godot --version)`, `switch ($name) { godot { 1 } }`, `Write-Host (1) godot`, "Get-Process a,\n godot",
		"cat <<EOF\ngodot\nEOF", "apt install \\\n godot3", `tools=(godot make)`,
	)
}
