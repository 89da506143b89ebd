package e2e

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"testing"
)

type hookCall = map[string]any

func (w *world) hookRaw(input string) result {
	w.t.Helper()
	p := w.boundrun("hook")
	p.Stdin = strings.NewReader(input)
	r := p.start().wait().exits(0)
	if r.stderr != "" {
		r.failf("want nothing on stderr")
	}
	return r
}

func (w *world) hook(call hookCall) result {
	w.t.Helper()
	return w.hookRaw(string(check(json.Marshal(call))))
}

func claudeCall(tool, dir string, command any) hookCall {
	return hookCall{"hook_event_name": "PreToolUse", "cwd": dir, "tool_name": tool, "tool_input": hookCall{"command": command}}
}

// hookReason gives the reason of the denial that Claude Code would get, or empty if the hook says nothing.
func (w *world) hookReason(tool string, command any) string {
	w.t.Helper()
	r := w.hook(claudeCall(tool, w.project, command))
	if r.stdout == "" {
		return ""
	}
	var reply struct {
		HookSpecificOutput struct{ PermissionDecision, PermissionDecisionReason string }
	}
	must(w.t, json.Unmarshal([]byte(r.stdout), &reply))
	if reply.HookSpecificOutput.PermissionDecision != "deny" {
		r.failf("want a denial")
	}
	return reply.HookSpecificOutput.PermissionDecisionReason
}

func (w *world) hookCorrection(tool string, command any) string {
	w.t.Helper()
	reason := w.hookReason(tool, command)
	if _, line, found := strings.Cut(reason, "Run this instead:\n"); found {
		return line
	}
	return reason
}

// wantCorrections takes lines with ▲ where boundrun belongs and △ where it needs --watch. One with neither must pass.
func (w *world) wantCorrections(tool string, lines ...string) {
	w.t.Helper()
	for _, marked := range lines {
		line := strings.NewReplacer("▲", "", "△", "").Replace(marked)
		want := strings.NewReplacer("▲", "boundrun ", "△", "boundrun --watch ").Replace(marked)
		if want == line {
			want = ""
		}
		if got := w.hookCorrection(tool, line); got != want {
			w.t.Errorf("for   %s\nhave  %s\nwant  %s", line, got, want)
		} else if want != "" && w.hookReason(tool, want) != "" {
			w.t.Errorf("the correction is denied too: %s", want)
		}
	}
}

func TestHookCorrectsShellLines(t *testing.T) {
	w := newWorld(t)
	w.setenv("MY_ENGINE", "/opt/x y/Godot_v4.5-stable_linux.x86_64")
	w.wantCorrections("Bash",
		`▲godot`,
		`cd game && ▲timeout 60 "$GODOT_BIN" --headless -s run.gd 2>&1 | tail -5`,
		`▲godot4 --import; ▲godot4 --headless || echo "ünïcode" && (▲godot3-server -s a.gd) &`,
		"echo one\n▲godot --headless \\\n  -s run.gd # godot",
		`out=$(▲godot --headless); echo "$(▲godot -s a.gd)" `+"`▲godot -s b.gd`",
		`diff <(▲godot -s a.gd) want.txt`,
		`if ! ▲godot --headless; then exit 1; fi`,
		`for t in a b; do time ▲godot -s "$t.gd"; done`,
		`for g in godot3 godot4; do ▲$g -s a.gd; done`,
		`run() { ▲godot --headless "$@"; }; run -s a.gd`,
		`A=1 B="x y" ▲env -u C D=2 nice -n 5 xvfb-run -a -s "-screen 0 1x1x24" godot`,
		`exec ▲godot --headless`, `command ▲godot --headless`, `nohup ▲godot --headless >log &`,
		`timeout 9 sudo -u ci HOME=/h ▲godot --headless`,
		`ls *.gd | xargs -n 1 ▲godot --check-only -s`,
		`find . -name '*.gd' -exec ▲godot --check-only -s {} \;`,
		`▲flatpak run org.godotengine.Godot --headless`,
		`▲"/Applications/My Tools/Godot.app/Contents/MacOS/Godot" --headless`,
		`▲/opt/my\ tools/godot --headless`, `▲\godot --headless`, `▲'C:\Godot\Godot_v4.5-stable_win64.exe' --headless`,
		`▲~/bin/godot --headless`, `▲"$HOME/Godot_v${V}-stable_linux.x86_64" --headless`,
		`▲/Applications/Summer.app/Contents/MacOS/Summer --headless`, `▲"$SUMMER_ENGINE_BINARY" --headless`,
		`▲${GODOT:-godot} --headless`, `▲"${E:-/opt/godot4}" --headless`, `▲"${GODOT_BIN:?}" --headless`, `▲"$MY_ENGINE" --headless`,
		`G=/opt/godot4; export H="$G"; ▲"$H" --headless`, `CMD="godot --headless"; ▲$CMD -s a.gd`,
		`GODOT_BIN=/opt/fork/engine; ▲$GODOT_BIN --headless`, `: "${E:=godot}"; ▲$E --headless`,
		`cmd=(godot --headless); cmd+=(-s a.gd); ▲"${cmd[@]}"`,
		`G=$(command -v godot4 || command -v godot); ▲$G --headless`, `▲$(which godot) --headless`,
		`bash -c 'cd game && ▲godot --headless'`,
		`timeout 9 bash -euo pipefail -c "echo \"a\"; ▲\"$GODOT_BIN\" --headless"`,
		`G=godot sh -c '▲$G --headless'`, `bash -lc "sh -c '▲godot --headless'"`,
		"bash -c \"echo a \\\n b; ▲godot --headless\"",
		`▲sh -c godot\ --headless`, `eval "▲godot --headless"`, `eval ▲godot --headless`,
		"bash <<'EOF'\ncd game\n▲godot --headless\nEOF", "sh <<-EOF\n\t▲$GODOT_BIN --headless\n\tEOF", `bash <<< '▲godot --headless'`,
		"cat <<EOF\ngodot $(▲godot -s a.gd)\nEOF",
		`pwsh -NoProfile -Command '& ▲$env:GODOT_BIN --headless'`, `cmd //c ▲godot.exe --headless`,
		`boundrun check && ▲godot --headless`, `▲godot -s a.gd -- --help`,
		`△godot -e`, `△godot game/project.godot &`, `sh -c '△godot --editor'`, `▲godot -e --headless --quit`, `▲godot3 -e -q`,
	)
}

func TestHookLetsOtherLinesThrough(t *testing.T) {
	newWorld(t).wantCorrections("Bash",
		``, `ls`, `grep -r godot .`, `echo godot --headless`, `echo 'a; godot --headless'`, `which godot`, `command -v godot`, `type godot`,
		`ls -l /opt/godot "$GODOT_BIN"`, `cat project.godot`, `cd godot`, `pgrep godot | xargs echo godot`, `sudo apt install godot3`,
		"apt install \\\n godot3", `timeout 5 grep godot log`, `find . -name godot -exec ls {} +`, `env GODOT_BIN=godot make`,
		`git commit -m "run godot; godot is fast"`, `# godot --headless`, `G=godot; echo $G`, `G=godot; G=ls; $G`, `G=godot $G x`,
		`tools=(godot.exe make)`, `"${GODOT_BIN%/*}"`, `$GODOT_PROJECT/run.sh`, `$UNKNOWN --headless`,
		"cat > run.sh <<'EOF'\ngodot --headless\n$(godot)\nEOF", "python3 - <<EOF\ngodot\nEOF", "bash run.sh <<EOF\ngodot\nEOF",
		`bash -c 'echo godot'`, `bash -n -c 'godot'`, `bash godot`,
		`boundrun godot --headless`, `/usr/local/bin/boundrun --timeout 5 -- xvfb-run godot`, `timeout 9 env A=1 boundrun "$GODOT_BIN"`,
		`boundrun bash -c 'godot --headless'`, `GODOT="boundrun godot"; $GODOT --headless`, `godot() { boundrun godot "$@"; }; godot -s a.gd`,
		`godot --version`, `"$GODOT_BIN" --headless --help | head`, `timeout 5 godot -h`,
		`summer run`, `npx summer-engine doctor`, `godot-mcp serve`, `./godot_tests.sh`, `gdlint godot`,
		`godot "unclosed`, `godot --headless &&`,
	)
}

func TestHookReadsPowerShell(t *testing.T) {
	w := newWorld(t)
	w.wantCorrections("PowerShell",
		`& ▲Godot.exe --headless`, `▲.\Godot_v4.5-stable_win64_console.exe --path C:\game\; ▲godot -s a.gd`,
		`cd game && & ▲"C:\Program Files (x86)\Godot\godot.exe" --headless 2>&1 | Select-Object -Last 5`,
		`& ▲$env:GODOT_BIN --headless`, `& ▲"${env:godot_bin}" --headless`, `& ▲"$env:LOCALAPPDATA\SummerEngine\current\Summer.exe" --headless`,
		`$g = 'C:\it''s\godot.exe'; $out = & ▲$G --headless`, `$g=(Get-Command godot).Source; & ▲$g --headless`,
		`& ▲(Join-Path $dir "godot.exe") --headless`, `$out=▲godot --headless`,
		`if (Test-Path a.gd) { ▲godot -s a.gd } else { "no: $(▲godot --headless)" }`,
		`Get-ChildItem *.gd | ForEach-Object { & ▲godot -s $_.Name }`,
		"▲godot --headless `\n  -s a.gd", `cmd /c "▲godot.exe --headless"`, `iex '▲godot --headless'`, `bash -c '▲godot --headless'`,
		`& △godot.exe -e`,

		`& boundrun.exe $env:GODOT_BIN --headless`, `& $env:GODOT_BIN --version`, `$a = @('--version'); & godot $a`,
		`$env:GODOT_BIN`, `"C:\Godot\godot.exe"`, `$env:GODOT_BIN = "C:\Godot\godot.exe"`, `Test-Path $env:GODOT_BIN`,
		`Get-Process godot | Select-String godot`, `Write-Host "a; godot" # ; godot`, `<# ; godot #> ls`, `$h = @{ godot = 1 }`,
		"$text = @'\ngodot --headless\n'@", `Start-Process notepad godot.exe`, `Start-Process godot.exe '--version'`,
		`godot "unclosed`, `godot (`,
	)
	for line, want := range map[string]string{
		`Start-Process -Wait -FilePath "C:\My Tools\godot.exe" -ArgumentList '--headless','-s','a.gd'`: `Start-Process -Wait -FilePath boundrun -ArgumentList '"C:\My Tools\godot.exe"', '--headless','-s','a.gd'`,
		`$p = Start-Process $env:GODOT_BIN "--headless" -PassThru`:                                     `$p = Start-Process boundrun ('"' + $env:GODOT_BIN + '"'), "--headless" -PassThru`,
		`start godot.exe -WorkingDirectory game`:                                                       `start boundrun -ArgumentList 'godot.exe' -WorkingDirectory game`,
		`Start-Process -Args -e -File godot`:                                                           `Start-Process -Args '--watch', 'godot', -e -File boundrun`,
	} {
		if got := w.hookCorrection("PowerShell", line); got != want || w.hookReason("PowerShell", want) != "" {
			t.Errorf("for   %s\nhave  %s\nwant  %s, which must pass", line, got, want)
		}
	}
}

func TestHookOffersWatchForTheProjectManager(t *testing.T) {
	newWorld(t).in("../elsewhere").wantCorrections("Bash", `△godot`, `cd game && ▲godot`)
}

func TestHookAnswersEachAgentInItsOwnShape(t *testing.T) {
	w := newWorld(t)
	reason := w.hookReason("Bash", "godot --headless")
	asClaude := hookCall{"hookSpecificOutput": hookCall{"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}}
	asCursor := hookCall{"permission": "deny", "user_message": reason, "agent_message": reason}
	for name, agent := range map[string]struct {
		call      hookCall
		denial    hookCall
		noOpinion string
	}{
		"claude":              {hookCall{"hook_event_name": "PreToolUse", "tool_name": "Bash"}, asClaude, ""},
		"codex":               {hookCall{"hook_event_name": "PreToolUse", "tool_name": "Bash", "turn_id": "t", "transcript_path": nil}, asClaude, ""},
		"gemini":              {hookCall{"hook_event_name": "BeforeTool", "tool_name": "run_shell_command"}, hookCall{"decision": "deny", "reason": reason}, ""},
		"cursor":              {hookCall{"hook_event_name": "beforeShellExecution"}, asCursor, "{}\n"},
		"cursor, claude hook": {hookCall{"hook_event_name": "preToolUse", "tool_name": "Shell", "cursor_version": "2.4"}, asCursor, "{}\n"},
	} {
		ask := func(line string) string {
			call := maps.Clone(agent.call)
			if call["cwd"] = `C:\game`; call["tool_name"] == nil {
				call["command"] = line
			} else {
				call["tool_input"] = hookCall{"command": line}
			}
			return w.hookRaw("\ufeff" + string(check(json.Marshal(call)))).stdout // as Cursor sends it on Windows
		}
		var reply hookCall
		if err := json.Unmarshal([]byte(ask("godot --headless")), &reply); err != nil || !reflect.DeepEqual(reply, agent.denial) {
			t.Errorf("%s: have %v (%v), want %v", name, reply, err, agent.denial)
		}
		if got := ask("boundrun godot --headless"); got != agent.noOpinion {
			t.Errorf("%s: have %q for a good line, want %q", name, got, agent.noOpinion)
		}
		if denied := strings.Contains(ask(`C:\Godot\godot --headless`), "deny"); denied != (name != "claude") {
			t.Errorf("%s: denied is %v for a line that only PowerShell runs", name, denied)
		}
	}
	if got := w.hookCorrection("shell", []string{"bash", "-lc", "godot --headless"}); got != "bash -lc 'boundrun godot --headless'" {
		t.Errorf("have %q for a list of words", got)
	}
}

func TestHookStaysOutOfTheWay(t *testing.T) {
	w := newWorld(t)
	afterwards := claudeCall("Bash", w.project, "godot")
	afterwards["hook_event_name"] = "PostToolUse"
	encode := func(call hookCall) string { return string(check(json.Marshal(call))) }
	inputs := []string{
		"", "godot", "null", "[]", "{}", "\x00\xff", `{"tool_input":{"command":7}}`, `{"tool_input":"godot"}`, `{"tool_input":{"command":"godot"`,
		strings.Repeat("[", 1<<20), encode(afterwards), encode(claudeCall("apply_patch", "", "godot")),
		encode(claudeCall("Bash", "", "godot #"+strings.Repeat("x", 9<<20))),
		encode(claudeCall("Bash", "", "a=xx; "+strings.Repeat("a=$a$a; ", 200))),
	}
	for _, piece := range []string{"(", "$(", "${a:-", "sudo ", "a|", `"$a"`} {
		for _, tool := range []string{"Bash", "PowerShell"} {
			inputs = append(inputs, encode(claudeCall(tool, "", strings.Repeat(piece, 120_000/len(piece))+"x")))
		}
	}
	for _, input := range inputs {
		if r := w.hookRaw(input); r.stdout != "" {
			r.failf("want no answer to %.100q", input)
		}
	}
}

func TestHookRunsNothing(t *testing.T) {
	w := newWorld(t)
	w.write(w.bin+"/"+stepsFile, "write=ran=")
	if w.hookReason("Bash", `x=$(actor write=ran=); godot --version; godot --headless > ran`) == "" {
		t.Error("want a denial")
	}
	if w.exists("ran") || w.exists(w.bin+"/asked") || w.exists(".engine.lock") {
		t.Error("the hook ran something")
	}
}

func TestHookQuotesNoLineThatIsLongOrSteersATerminal(t *testing.T) {
	w := newWorld(t)
	for _, argument := range []string{"\x1b[2J", "\u202e", strings.Repeat("x", 9000)} {
		if reason := w.hookReason("Bash", "godot -s '"+argument+"'"); !strings.Contains(reason, "`boundrun` in front") || strings.Contains(reason, argument) {
			t.Errorf("have the reason %.300q", reason)
		}
	}
}

func TestHookCorrectionsRun(t *testing.T) {
	onlyOn(t, "unix")
	for _, c := range []struct{ name, shell, tool, line string }{
		{"bash", "bash", "Bash", `G=godot; cd . && A=1 nice "$G" --headless -- args`},
		{"nested", "bash", "Bash", `sh -c "\"$GODOT_BIN\" --headless -- args"`},
		{"call operator", "pwsh", "PowerShell", `& $env:GODOT_BIN --headless '--' args`},
		{"Start-Process with a list", "pwsh", "PowerShell", `Start-Process -Wait "./my tools/godot" '--headless', '--', 'args'`},
		{"Start-Process with an array", "pwsh", "PowerShell", `$a = '--headless', '--', 'args'; Start-Process -Wait $env:GODOT_BIN -ArgumentList $a`},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t)
			shell := need(t, c.shell)
			must(t, copyFile(binary(t, "boundrun"), w.bin+"/boundrun"))
			w.setenv("GODOT_BIN", w.standIn("my tools/godot"))
			w.command(shell, "-c", w.hookCorrection(c.tool, c.line)).start().wait().exits(0).
				says("--audio-driver | Dummy", "--headless | -- | args", "PASSED")
		})
	}
}
