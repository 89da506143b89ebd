package gate

import (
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
	built   bool   // a gate has built it
	unbuilt string // a file that was newer than the assembly when an engine or tests ran
	gate    string // that ran them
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
func (v *Verification) addCSharpBuild() {
	project, _ := godot.OpenProject(v.request.ProjectDir()) // the gates tell of a fault in it
	builds := func(gate config.Gate) bool { return buildsCSharp(gate, project) }
	all := v.request.File.Gates
	build := slices.IndexFunc(all, builds)
	if build < 0 || slices.ContainsFunc(v.gates, builds) || project.UnbuiltCSharp() == "" {
		return
	}
	v.gates = slices.Concat(all[build:build+1], v.gates)
}

func (b *csharpBuild) note(gate *config.Gate, report verdict.Report) {
	if b.built || b.unbuilt != "" || report.Status != verdict.Passed {
		return
	}
	project, _ := godot.OpenProject(report.Project) // the gate has just done so
	ranEngine := report.EngineVersion != ""
	lacksCSharp := ranEngine && !strings.Contains(report.EngineVersion, ".mono") // it passes over --build-solutions
	switch {
	case buildsCSharp(*gate, project) && !lacksCSharp:
		b.built = true
	case ranEngine || report.Tests != nil:
		b.unbuilt = project.UnbuiltCSharp()
		b.gate = gate.Name
	}
}

func (b *csharpBuild) addError(facts *verdict.Facts) {
	if b.unbuilt == "" {
		return
	}
	facts.CheckErrors = append(facts.CheckErrors, verdict.Error{
		Message: "this C# was not built when gate " + b.gate + " ran", File: b.unbuilt, Count: 1,
		Hint: `add a first gate with run = ["dotnet", "build"]`,
	})
}
