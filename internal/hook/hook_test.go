package hook

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"testing"
)

type object = map[string]any

func encode(t testing.TB, call object) string {
	t.Helper()
	data, err := json.Marshal(call)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func answer(input string) string {
	return string(Answer(strings.NewReader(input)))
}

func claudeCall(tool, command string) object {
	return object{"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": object{"command": command}}
}

// claudeReason gives the reason of the denial that Claude Code would get, or empty if the hook says nothing.
func claudeReason(t testing.TB, call object) string {
	t.Helper()
	text := answer(encode(t, call))
	if text == "" {
		return ""
	}
	var reply struct {
		HookSpecificOutput struct{ PermissionDecision, PermissionDecisionReason string }
	}
	err := json.Unmarshal([]byte(text), &reply)
	if err != nil || reply.HookSpecificOutput.PermissionDecision != "deny" {
		t.Fatalf("have %s (%v), want a denial", text, err)
	}
	return reply.HookSpecificOutput.PermissionDecisionReason
}

func TestEachAgentOnWindowsIsAnsweredInItsOwnShape(t *testing.T) {
	const plain = introduction + "Run this instead:\nboundrun godot --headless"
	asClaude := func(reason string) object {
		return object{"hookSpecificOutput": object{"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}}
	}
	asCursor := object{"permission": "deny", "user_message": plain, "agent_message": plain}
	for name, c := range map[string]struct {
		call, denial object
		noOpinion    string
	}{
		"claude": {object{"hook_event_name": "PreToolUse", "tool_name": "Bash"}, asClaude(plain), ""},
		"codex":  {object{"hook_event_name": "PreToolUse", "tool_name": "Bash", "turn_id": "t", "transcript_path": nil}, asClaude(plain + exitCodeKept), ""},
		"gemini": {object{"hook_event_name": "BeforeTool", "tool_name": "run_shell_command"}, object{"decision": "deny", "reason": plain + exitCodeKept}, ""},
		"cursor": {object{"hook_event_name": "beforeShellExecution"}, asCursor, "{}\n"},

		"cursor, with claude's settings": {object{"hook_event_name": "preToolUse", "tool_name": "Shell", "cursor_version": "2.4"}, asCursor, "{}\n"},
	} {
		ask := func(line string) string {
			call := maps.Clone(c.call)
			call["cwd"] = `C:\game`
			if call["tool_name"] == nil {
				call["command"] = line
			} else {
				call["tool_input"] = object{"command": line}
			}
			return answer("\ufeffï»¿" + encode(t, call) + "\r\n") // as PowerShell pipes it
		}
		var reply object
		err := json.Unmarshal([]byte(ask("godot --headless")), &reply)
		if err != nil || !reflect.DeepEqual(reply, c.denial) {
			t.Errorf("%s: have %v (%v), want %v", name, reply, err, c.denial)
		}
		if got := ask("boundrun godot --headless"); got != c.noOpinion {
			t.Errorf("%s: have %q for a good line, want %q", name, got, c.noOpinion)
		}
		if denied := strings.Contains(ask(`C:\Godot\godot --headless`), "deny"); denied != (name != "claude") {
			t.Errorf("%s: denied is %v for a line that only PowerShell runs", name, denied)
		}
		if got := ask("A=1 godot --headless"); !strings.Contains(got, `A=1 boundrun godot --headless"`) {
			t.Errorf("%s: have %s for a line that only Git Bash runs", name, got)
		}
	}
}

func TestCallThatMakesNoSenseGetsNoAnswer(t *testing.T) {
	afterwards := claudeCall("Bash", "godot")
	afterwards["hook_event_name"] = "PostToolUse"
	for _, input := range []string{
		"", "godot", "null", "[]", "{}", "\x00\xff", `{"tool_input":{"command":7}}`, `{"tool_input":"godot"}`, `{"tool_input":{"command":"godot"`,
		`{"a":` + strings.Repeat("[", 1<<20), encode(t, afterwards), encode(t, claudeCall("apply_patch", "godot")),
		encode(t, claudeCall("Bash", "godot #"+strings.Repeat("x", 9<<20))),
	} {
		if got := answer(input); got != "" {
			t.Errorf("have %.300s for %.100q", got, input)
		}
	}
}

func TestLineThatRepeatsItselfCostsLittle(t *testing.T) {
	var lines []string
	for _, piece := range []string{"(", "$(", "${a:-", "sudo ", "a|", `"$a"`, "find -exec ", "cmd /c ", "$GODOT_X ", "a&&", "<# ", "@'\n'"} {
		lines = append(lines, strings.Repeat(piece, 120_000/len(piece))+"x")
	}
	for _, tool := range []string{"Bash", "PowerShell"} {
		for _, line := range lines {
			if got := claudeReason(t, claudeCall(tool, line)); got != "" {
				t.Errorf("%s: have %.300s for %.100q", tool, got, line)
			}
		}
	}
}
