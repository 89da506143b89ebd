package setup

import (
	"path"
	"strings"
)

func (s survey) csharpBuildGates() (gates []Gate) {
	for _, csproj := range s.project.CSharpProjects() {
		gates = append(gates, Gate{
			Name:    "build",
			Run:     []string{"dotnet", "build", s.argument(csproj), "-nodeReuse:false", "-p:UseSharedCompilation=false"},
			comment: "Builds the C#, which the engine does not do by itself. The last two options keep build servers from staying.",
			setting: `timeout = "10m"`, // the first build downloads packages
		})
	}
	return gates
}

// csharpTestGates runs gdUnit4Net's suites, which `dotnet test` finds only through their adapter.
func (s survey) csharpTestGates() (gates []Gate) {
	for _, csproj := range s.project.CSharpProjects() {
		if !strings.Contains(strings.ToLower(s.read(csproj)), "gdunit4.test.adapter") {
			continue
		}
		gates = append(gates, Gate{
			Name:    "dotnet-test",
			Run:     []string{"dotnet", "test", s.argument(csproj), "--no-build", "--", "GdUnit4.Parameters=--headless"},
			Files:   filter(s.own, func(file string) bool { return path.Ext(file) == ".cs" && strings.Contains(s.read(file), "[TestSuite") }),
			comment: "Runs the gdUnit4Net tests.",
		})
	}
	return gates
}
