package setup

import (
	"fmt"
	"regexp"

	"github.com/tailscale/hujson"
)

// The hook's command must not block a teammate who has no boundrun, in sh, PowerShell 5.1 or cmd.
const (
	// Codex and Cursor go on when a hook fails with any code but 2. Nothing may follow the command:
	// Cursor appends the call as a here-document, and Codex on Windows uses cmd.
	hookCommand = "boundrun hook"
	// Gemini CLI takes the shell's 127 for a denial, and so does Copilot CLI, which runs Claude Code's hooks.
	// They use bash or PowerShell, and PowerShell 5.1 has no ||.
	succeedingHookCommand = hookCommand + "; exit 0"
)

// agent is a coding agent, and where it looks for hooks and instructions.
type agent struct {
	name string

	settingsFile string
	needsVersion bool // it does not load that file without "version": 1
	event        string
	matcher      string // the tools that run shell lines; empty where the event is theirs alone
	command      string
	nextStep     string // for the user, to follow what init says of the file

	notesFile   string // that it reads in place of AGENTS.md
	includeLine string // with which that pulls in AGENTS.md
}

func agents() []agent {
	return []agent{{
		name:         "claude",
		settingsFile: ".claude/settings.json",
		event:        "PreToolUse",
		matcher:      "Bash|PowerShell",
		command:      succeedingHookCommand,
		notesFile:    "CLAUDE.md",
		includeLine:  "@AGENTS.md",
	}, {
		name:         "codex",
		settingsFile: ".codex/hooks.json",
		event:        "PreToolUse",
		matcher:      "Bash",
		command:      hookCommand,
		nextStep:     "; trust it in Codex, under /hooks",
	}, {
		name:         "gemini",
		settingsFile: ".gemini/settings.json",
		event:        "BeforeTool",
		matcher:      "run_shell_command",
		command:      succeedingHookCommand,
		notesFile:    "GEMINI.md",
		includeLine:  "@./AGENTS.md",
	}, {
		name:         "cursor",
		settingsFile: ".cursor/hooks.json",
		needsVersion: true,
		event:        "beforeShellExecution",
		command:      hookCommand,
	}}
}

// AgentNames lists the agents that the hook can be registered with.
func AgentNames() []string {
	var names []string
	for _, a := range agents() {
		names = append(names, a.name)
	}
	return names
}

// registerHook gives the text of the agent's settings with the hook in it.
func (a agent) registerHook(text string) (edited, detail string, err error) {
	settings, err := parseJSON(text)
	if err == nil && a.needsVersion && settings.root.Find("/version") == nil {
		settings, err = parseJSON(settings.withFirst(&settings.root, `{"version":1}`))
	}
	if err != nil {
		return "", "", err
	}
	edited, err = a.withEntry(settings)
	return edited, "calls `boundrun hook`" + a.nextStep, err
}

func (a agent) withEntry(settings *jsonFile) (string, error) {
	entry := fmt.Sprintf(`[{"command":%q}]`, a.command)
	if a.matcher != "" {
		entry = fmt.Sprintf(`[{"matcher":%q,"hooks":[{"type":"command","command":%q}]}]`, a.matcher, a.command)
	}
	hooks, err := member(&settings.root, "hooks", "an object", "{}")
	if hooks == nil {
		return settings.withFirst(&settings.root, fmt.Sprintf(`{"hooks":{%q:%s}}`, a.event, entry)), err
	}
	switch entries, err := member(hooks, a.event, "a list", "[]"); {
	case entries == nil:
		return settings.withFirst(hooks, fmt.Sprintf(`{%q:%s}`, a.event, entry)), err
	case !callsHook(entries.Clone()):
		return settings.withFirst(entries, entry), nil
	default: // a plain `boundrun hook` gets the agent's own form, and one that the user has changed stays
		before, list := settings.text[:entries.StartOffset], settings.text[entries.StartOffset:entries.EndOffset]
		list = regexp.MustCompile(`("command"\s*:\s*")`+hookCommand+`"`).ReplaceAllString(list, "${1}"+a.command+`"`)
		return before + list + settings.text[entries.EndOffset:], nil
	}
}

// callsHook also knows an entry that the user has changed, as by giving boundrun's path, or "args": ["hook"].
func callsHook(entries hujson.Value) bool {
	entries.Minimize() // takes out the comments
	return regexp.MustCompile(`(?i)\bboundrun(\.exe)?\W+(args\W+)?hook\b`).MatchString(entries.String())
}
