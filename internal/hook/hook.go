// Package hook answers a coding agent that is about to run a shell line, and denies a line that
// starts the engine without boundrun.
package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"runtime"
	"slices"
	"strings"

	"boundrun/internal/textfile"
)

// Answer reads one hook call and gives the reply: a denial, or no opinion. It never approves,
// since that would skip the user's own permission prompt.
func Answer(input io.Reader) []byte {
	data, _ := io.ReadAll(io.LimitReader(input, textfile.Limit)) // a call that is cut short does not parse
	// On Windows, Cursor's call comes behind one or more byte-order marks, some of them garbled.
	_, object, _ := strings.Cut(textfile.Decode(data), "{")
	var c call
	if json.Unmarshal([]byte("{"+object), &c) != nil {
		return nil
	}
	line := strings.ReplaceAll(c.line(), "\r\n", "\n")
	if corrections, isPowerShell := c.corrections(line); len(corrections) > 0 {
		// Cursor reads the exit code itself, from a shell that it goes on using.
		return c.denial(reason(line, corrections, isPowerShell && !c.fromCursor()))
	}
	if c.fromCursor() {
		return []byte("{}\n") // Cursor can take an empty reply for a broken hook, and block the command
	}
	return nil
}

// call is what an agent tells a hook. Each agent fills other fields.
type call struct {
	Event     string `json:"hook_event_name"`
	Dir       string `json:"cwd"`
	Tool      string `json:"tool_name"`
	ToolInput struct {
		Command string `json:"command"`
	} `json:"tool_input"`
	CodexTurnID   string `json:"turn_id"`
	CursorCommand string `json:"command"`
	CursorVersion string `json:"cursor_version"`
}

// Cursor also runs the hooks in Claude Code's settings, and names their event its own way.
func (c call) fromCursor() bool {
	hasItsEvent := c.Event == "beforeShellExecution" || c.Event == "preToolUse"
	return hasItsEvent || c.CursorVersion != "" || c.CursorCommand != ""
}

func (c call) fromGemini() bool {
	return c.Event == "BeforeTool" || c.Tool == "run_shell_command"
}

// line is the shell line that is about to run, or empty for any other event or tool.
func (c call) line() string {
	events := []string{"", "PreToolUse", "preToolUse", "BeforeTool", "beforeShellExecution"}
	tools := []string{"", "bash", "powershell", "shell", "run_shell_command", "exec_command", "shell_command"}
	if !slices.Contains(events, c.Event) || !slices.Contains(tools, strings.ToLower(c.Tool)) {
		return ""
	}
	return cmp.Or(c.CursorCommand, c.ToolInput.Command)
}

// corrections reads the line in the likeliest language that can parse it. Only Claude Code says which it is:
// Codex calls PowerShell "Bash" too.
func (c call) corrections(line string) (corrections []correction, isPowerShell bool) {
	if len(line) > maxLine {
		return nil, false
	}
	isCertain := strings.EqualFold(c.Tool, "PowerShell") || strings.HasPrefix(line, "& ")
	onWindows := runtime.GOOS == "windows" || strings.Index(c.Dir, `:\`) == 1
	hidesItsShell := c.CodexTurnID != "" || c.fromCursor() || c.fromGemini()
	if isCertain || (onWindows && hidesItsShell) {
		if corrections, parses := findBareEngines(line, powerShellCommands); parses || isCertain {
			return corrections, true
		}
	}
	corrections, _ = findBareEngines(line, bashCommands)
	return corrections, false
}

// denial holds no field beyond the agent's own: Codex runs the command if it meets an unknown one.
func (c call) denial(reason string) []byte {
	type object = map[string]any
	var reply object
	switch {
	case c.fromCursor():
		reply = object{"permission": "deny", "user_message": reason, "agent_message": reason}
	case c.fromGemini():
		reply = object{"decision": "deny", "reason": reason}
	default:
		decision := object{"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
		reply = object{"hookSpecificOutput": decision}
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(reply) // maps of strings always encode
	return out.Bytes()
}
