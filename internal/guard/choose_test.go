package guard

import (
	"slices"
	"strings"
	"testing"

	"boundrun/internal/disk"
	"boundrun/limits"
	"boundrun/platform"
)

// program is a process of this user's, a child of init. The higher its pid, the younger it is.
func program(pid int, megabytes limits.Size, command string, changes ...func(*platform.Program)) platform.Program {
	args := strings.Fields(command)
	p := platform.Program{
		Process: platform.Process{PID: pid, Parent: 1, Start: uint64(pid), Name: disk.ProgramName(args[0]), Bytes: uint64(megabytes * limits.MB)},
		Args:    args, Mine: true,
	}
	for _, change := range changes {
		change(&p)
	}
	return p
}

func childOf(pid int) func(*platform.Program) {
	return func(p *platform.Program) { p.Parent = pid }
}

func withEnv(entry string) func(*platform.Program) {
	return func(p *platform.Program) { p.Env = append(p.Env, entry) }
}

func foreign(p *platform.Program) { p.Mine = false }

func asKeeper(p *platform.Program) { p.Name = "bound-keeper" }

var marked = withEnv("BOUNDRUN_PARENT=ticket=x")

const headless = "godot --headless"

func TestWhichCommandLinesMayBeEnded(t *testing.T) {
	for command, want := range map[string]bool{
		"godot --headless": true,
		"/opt/Godot_v4.6.2-stable_linux.x86_64 --headless":        true,
		`C:\Godot\Godot_v4.6.2-stable_win64.exe --headless`:       true,
		"/Applications/Godot.app/Contents/MacOS/Godot --headless": true,
		"godot --display-driver headless -s run.gd":               true,
		"godot --headless --import":                               true,
		"godot --headless --editor --import":                      true,
		"godot --headless --editor --quit":                        true,
		"godot --headless -e --quit-after 100":                    true,
		"godot --headless --export-release Web out.html":          true,
		"godot --headless project.godot --export-pack P a.pck":    true,
		"godot --headless --doctool docs":                         true,
		"godot3 --no-window -s run.gd":                            true,
		"godot3-server -s run.gd":                                 true,
		"godot3-server -e -q":                                     true,
		"Godot_v3.5.3-stable_linux_headless.64":                   true,
		"Godot_v3.5.3-stable_linux_server.64":                     true,
		"bin/godot_server.x11.opt.tools.64":                       true,

		// Editors
		"godot":                               false,
		"godot --editor":                      false,
		"godot --headless --editor":           false,
		"godot --headless -e --lsp-port 6005": false,
		"godot --headless game/project.godot": false,
		"godot --headless -e -s plugin.gd":    false,
		"godot --headless -e --quit-after 0":  false,
		"godot --headless -e -q":              false,
		"godot --headless -e -- --quit":       false,
		"godot --headless --project-manager":  false,
		"godot3-server --editor":              false,
		"godot3 --no-window --editor":         false,

		// Windows, or no way to tell
		"godot --path game":                     false,
		"godot --import":                        false,
		"godot --export-release Web out.html":   false,
		"godot -- --headless":                   false,
		"godot --log-file --headless":           false,
		"godot --headless --display-driver x11": false,
		"godot4 --no-window":                    false,
		"godot --no-window":                     false,
		"godot3 -s run.gd":                      false,
		"godot-server":                          false,
		"/srv/godot3-server/godot3":             false,
		"Summer.exe --summer-offscreen":         false,

		// No engines
		"sh /usr/bin/godot --headless": false,
		"timeout 60 godot --headless":  false,
		"godot-mcp --headless":         false,
		"chromium --headless":          false,
		"grep godot --headless":        false,
	} {
		if _, found := choose(Snapshot{Programs: []platform.Program{program(10, 100, command)}}, nil); found != want {
			t.Errorf("%s: chosen is %v, want %v", command, found, want)
		}
	}
}

func TestWhichEngineIsChosen(t *testing.T) {
	const stray = 90 // is in every snapshot, and smaller than all others
	type programs = []platform.Program
	for name, c := range map[string]struct {
		programs     programs
		runPIDs      []int
		unkillable   []identity
		want         int
		hasLargerRun bool
	}{
		"the largest":               {programs: programs{program(10, 200, headless), program(11, 300, headless), program(12, 100, headless)}, want: 11},
		"the younger of two equals": {programs: programs{program(10, 200, headless), program(11, 200, headless)}, want: 11},
		"not an editor":             {programs: programs{program(10, 900, "godot -e")}, want: stray},
		"not another user's":        {programs: programs{program(10, 900, headless, foreign)}, want: stray},
		"not one given up on":       {programs: programs{program(10, 900, headless)}, unkillable: []identity{{10, 10}}, want: stray},
		"one with the pid of one given up on": {
			programs: programs{program(10, 900, headless)}, unkillable: []identity{{10, 3}}, want: 10,
		},
		"an editor's headless child": {programs: programs{program(10, 900, "godot -e"), program(11, 50, headless, childOf(10))}, want: 11},
		"the engine and not its script": {
			programs: programs{program(10, 900, "sh godot --headless"), program(11, 50, headless, childOf(10))}, want: 11,
		},
		"not a marked one":            {programs: programs{program(10, 900, headless, marked)}, want: stray, hasLargerRun: true},
		"not one with an empty mark":  {programs: programs{program(10, 900, headless, withEnv("BOUNDRUN_PARENT="))}, want: stray, hasLargerRun: true},
		"one with boundrun's options": {programs: programs{program(10, 900, headless, withEnv("BOUNDRUN_PARENTS=1"), withEnv("BOUNDRUN_TIMEOUT=5"))}, want: 10},
		"one beside a smaller run":    {programs: programs{program(10, 100, headless, marked), program(11, 200, headless)}, want: 11},
		"not a keeper's, under env -i": {
			programs: programs{program(10, 9, "br x", asKeeper), program(11, 2, "sh x", childOf(10)), program(12, 900, headless, childOf(11))},
			want:     stray, hasLargerRun: true,
		},
		"not a marked script's, under env -i": {
			programs: programs{program(10, 2, "sh x", marked), program(11, 900, headless, childOf(10))}, want: stray, hasLargerRun: true,
		},
		"not boundrun.exe's, with a cleared environment": {
			programs: programs{program(10, 9, `C:\bin\BoundRun.exe x`), program(11, 900, headless, childOf(10))}, want: stray, hasLargerRun: true,
		},
		"one whose dead parent's pid went to a boundrun": {
			programs: programs{program(10, 900, headless, childOf(11)), program(11, 9, "boundrun.exe x")}, want: 10,
		},
		"one that has started a boundrun": {
			programs: programs{program(10, 900, headless), program(11, 9, "boundrun x", childOf(10))}, want: 10,
		},
		"no part of a Linux shim": {
			programs: programs{program(10, 9, headless), program(11, 8, headless, childOf(10), asKeeper)}, want: stray, hasLargerRun: true,
		},
		"no part of a macOS shim": {
			programs: programs{
				program(10, 9, headless), program(11, 8, headless, childOf(10), withEnv(platform.KeeperVariable+"=3")), program(12, 900, headless, childOf(11)),
			},
			want: stray, hasLargerRun: true,
		},
		"no part of a Windows shim": {
			programs: programs{program(10, 9, headless), program(11, 8, headless, childOf(10), marked)}, want: stray, hasLargerRun: true,
		},
		"not a Windows shim that waits":   {programs: programs{program(10, 9, headless)}, runPIDs: []int{10}, want: stray, hasLargerRun: true},
		"one beside an orphan of a run":   {programs: programs{program(10, 9, "dotnet", marked), program(11, 9, "br", asKeeper)}, want: stray},
		"one beside a run that was pid 1": {runPIDs: []int{1}, want: stray},
		"one that is its own parent":      {programs: programs{program(10, 900, headless, childOf(10))}, want: 10},
	} {
		t.Run(name, func(t *testing.T) {
			snapshot := Snapshot{RunPIDs: c.runPIDs, Programs: append(c.programs, program(1, 5, "init", childOf(0)), program(stray, 1, headless))}
			for range 2 { // in either order
				chosen, found := choose(snapshot, c.unkillable)
				if !found || chosen.victim.PID != c.want || chosen.hasLargerRun != c.hasLargerRun {
					t.Errorf("chose %d with a larger run %t, want %d and %t", chosen.victim.PID, chosen.hasLargerRun, c.want, c.hasLargerRun)
				}
				slices.Reverse(snapshot.Programs)
			}
		})
	}
}

func TestProcessWithoutArgumentsIsNotChosen(t *testing.T) {
	if chosen, found := choose(Snapshot{Programs: []platform.Program{{Mine: true}}}, nil); found {
		t.Errorf("chose %v", chosen.victim)
	}
}
