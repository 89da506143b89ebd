package gate

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/config"
	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/verdict"
)

// csharpBuild sees that no gate counts that ran on an old assembly: the engine plays the last one, and builds none.
type csharpBuild struct {
	built  bool            // a gate has built it
	errors []verdict.Error // name a file that was newer than the assembly when an engine or tests ran
}

// buildsCSharp reports whether a gate builds the assembly that the engine plays.
func buildsCSharp(gate config.Gate, project godot.Project) bool {
	program := disk.ProgramName(gate.Run[0])
	isDotnetBuild := program == "dotnet" && len(gate.Run) > 1 && slices.Contains([]string{"build", "test", "msbuild"}, gate.Run[1])
	isBuild := isDotnetBuild || program == "msbuild" || slices.Contains(gate.Run, "--build-solutions")
	return isBuild && gate.RunsHere() && !slices.ContainsFunc(gate.Run, func(word string) bool { return leavesGameOut(word, project) })
}

// leavesGameOut reports whether an argument of a build asks for none, for another configuration, or for another program.
func leavesGameOut(argument string, project godot.Project) bool {
	if filepath.Ext(argument) != ".csproj" {
		return argument == "--no-build" || strings.HasSuffix(strings.ToLower(argument), "release")
	}
	games := project.CSharpProjects()
	isNamed := func(csproj string) bool { return disk.ProgramName(csproj) == disk.ProgramName(argument) }
	return len(games) > 0 && !slices.ContainsFunc(games, isNamed)
}

// addCSharpBuild puts the file's own build before gates that were named without it, if one is due.
func (v *Verification) addCSharpBuild(all []config.Gate) {
	builds := func(gate config.Gate) bool { return buildsCSharp(gate, v.project) }
	build := slices.IndexFunc(all, builds)
	if build < 0 || slices.ContainsFunc(v.gates, builds) || v.project.UnbuiltCSharp() == "" {
		return
	}
	v.gates = slices.Concat(all[build:build+1], v.gates)
}

// buildsUnusedCSharp reports whether a gate builds an assembly that the engine cannot play. The project's own C# is
// still built where dotnet is installed. If the game needs it, the engine says so as it loads it.
func (v *Verification) buildsUnusedCSharp(ctx context.Context, gate config.Gate) bool {
	if len(gate.Run) < 2 || gate.Run[0] != "dotnet" || gate.Run[1] != "build" || !buildsCSharp(gate, v.project) {
		return false
	}
	_, err := exec.LookPath("dotnet")
	if len(v.project.CSharpProjects()) == 0 || (err == nil && v.project.HasOwnCSharp()) {
		return false
	}
	engine, err := v.request.FindEngine(false)
	if err != nil {
		return false
	}
	version, _ := v.runner.EngineVersion(ctx, engine, v.dir) // one that tells none may have C#
	return version.LacksCSharp()
}

func (b *csharpBuild) note(gate *config.Gate, report verdict.Report) {
	if b.built || b.errors != nil || report.Status != verdict.Passed {
		return
	}
	project, _ := godot.OpenProject(report.Project) // the gate has just done so
	engine, ranEngine := godot.ParseVersion(report.EngineVersion)
	switch {
	case engine.LacksCSharp(): // it plays no assembly, and passes over --build-solutions
	case buildsCSharp(*gate, project):
		b.built = true
	case ranEngine || report.Tests != nil:
		if file := project.UnbuiltCSharp(); file != "" {
			b.errors = []verdict.Error{{
				Message: "this C# was not built when gate " + gate.Name + " ran", File: file, Count: 1,
				Hint: `add a first gate with run = ["dotnet", "build"]`,
			}}
		}
	}
}
