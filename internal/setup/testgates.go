package setup

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// testGates gives a gate for each framework that has tests, and for the project's own runners.
func (s survey) testGates() []Gate {
	scripts := s.readScripts()
	gates := slices.Concat([]Gate{s.gutGate(scripts), s.gdUnitGate(scripts)}, s.vestGates(scripts), s.csharpTestGates())
	gates = slices.DeleteFunc(gates, func(g Gate) bool { return len(g.Files) == 0 })

	// As in tests/run_tests.gd, tests/run.gd and test_runner.gd, but not in latest.gd or test_run_speed.gd.
	mentionsTests := regexp.MustCompile(`(^|[/_-])[Tt]ests?[/_.-]|Tests?[A-Z.]`).MatchString
	isRunner := regexp.MustCompile(`(?i)(^|/)(run\w*|\w*runner|(all_)?tests)\.gd$`).MatchString
	candidates := filter(scripts.descendantsOf("SceneTree", "MainLoop"), mentionsTests)
	runners := filter(candidates, isRunner)
	for _, script := range runners {
		gates = append(gates, Gate{Name: "tests", Run: s.headlessEngine("-s", "res://"+script), Files: []string{script}, comment: "Runs the project's own test script."})
	}
	if len(gates) == 0 && len(candidates) == 0 {
		candidates = filter(s.own, regexp.MustCompile(`(?i)(^|/)(tests?/.*|run_?tests|test_?runner)\.(gd|tscn|cs|sh)$`).MatchString)
	}
	if len(candidates) > 0 && len(runners) == 0 { // a runner may well start the others
		gates = append(gates, Gate{Files: candidates})
	}
	return gates
}

// testsOf lists the scripts that hold tests of the framework in an addon's folder, whose base class has the given names.
func (s survey) testsOf(scripts scriptIndex, addon string, base ...string) []string {
	if !s.project.HasAddon(addon) {
		return nil
	}
	return filter(scripts.descendantsOf(base...), func(file string) bool {
		source := s.read(file)
		return strings.Contains(source, "func test") || strings.Contains(source, "func suite")
	})
}

func (s survey) gutGate(scripts scriptIndex) Gate {
	base := []string{"GutTest", "res://addons/gut/test.gd"}
	g := Gate{Name: "gut", Files: s.testsOf(scripts, "gut", base...), comment: "Runs the GUT tests."}
	g.Run = s.headlessEngine("-s", "res://addons/gut/gut_cmdln.gd", "-gexit", "-gignore_pause")
	if s.project.Major() == 3 { // a server build hands --no-window on to GUT, which refuses it
		g.Run = slices.Delete(g.Run, 1, 2)
	}
	config := s.read(".gutconfig.json")
	if gjson.Get(config, "dirs.#").Int()+gjson.Get(config, "tests.#").Int() > 0 {
		g.comment = "Runs the GUT tests that .gutconfig.json names."
		return g
	}

	// In a folder, GUT takes each script whose name begins with its prefix, and no other.
	prefix := "test_"
	if own := gjson.Get(config, "prefix"); own.Exists() {
		prefix = own.String()
	}
	hasPrefix := func(file string) bool { return strings.HasPrefix(path.Base(file), prefix) }
	prefixed := filter(g.Files, hasPrefix)
	folders := testFolders(prefixed)
	suites := scripts.descendantsOf(base...)
	isLookalike := func(file string) bool {
		return hasPrefix(file) && liesInAny(file, folders) && !slices.Contains(suites, file)
	}
	if slices.ContainsFunc(scripts.own, isLookalike) { // GUT would fail on it, so it searches no wider than needed
		folders = foldersOf(prefixed, path.Dir)
	} else if len(folders) > 0 {
		g.Run = append(g.Run, "-ginclude_subdirs")
	}
	if len(folders) > 0 {
		g.Run = append(g.Run, "-gdir=res://"+strings.Join(folders, ",res://"))
	}
	if others := filter(g.Files, func(file string) bool { return !hasPrefix(file) || isAtTop(file) }); len(others) > 0 {
		g.Run = append(g.Run, "-gtest=res://"+strings.Join(others, ",res://"))
	}
	return g
}

func (s survey) gdUnitGate(scripts scriptIndex) Gate {
	tests := s.testsOf(scripts, "gdUnit4", "GdUnitTestSuite", "res://addons/gdUnit4/src/GdUnitTestSuite.gd")
	run := s.headlessEngine("-s", "res://addons/gdUnit4/bin/GdUnitCmdTool.gd", "--ignoreHeadlessMode", "-c", "-rd", "user://reports")
	for _, place := range slices.Concat(testFolders(tests), filter(tests, isAtTop)) {
		run = append(run, "-a", "res://"+place)
	}
	return Gate{Name: "gdunit", Run: run, Files: tests, comment: "Runs the gdUnit4 tests. Without -rd, their HTML report is kept, in reports/."}
}

// vestGates gives a gate for each way to name a test, since vest takes one glob. The last holds the tests that none finds.
func (s survey) vestGates(scripts scriptIndex) (gates []Gate) {
	others := s.testsOf(scripts, "vest", "VestTest")
	for _, glob := range []string{"*.test.gd", "*_test.gd", "*test_*.gd"} { // vest's star also spans folders
		isNamedSo := func(file string) bool {
			matches, _ := path.Match(glob, path.Base(file))
			return matches
		}
		tests := filter(others, isNamedSo)
		others = slices.DeleteFunc(others, isNamedSo)
		if folders := testFolders(tests); len(folders) == 1 && !slices.ContainsFunc(tests, isAtTop) {
			glob = folders[0] + "/" + glob
		}
		run := s.headlessEngine("-s", "res://addons/vest/cli/vest-cli.gd", "--vest-glob", "res://"+glob, "--vest-report-format", "tap")
		gates = append(gates, Gate{Name: "vest", Run: run, Files: tests, comment: "Runs the vest tests."})
	}
	return append(gates, Gate{Files: others})
}

// testFolders gives wide folders, so that new tests are found too, of which none lies in another.
func testFolders(tests []string) []string {
	all := foldersOf(tests, testFolder)
	return filter(all, func(folder string) bool { return !liesInAny(folder, all) })
}

// foldersOf lists each file's folder once, but not the project's own: a search from there would take in the addons' tests.
func foldersOf(files []string, folderOf func(file string) string) []string {
	folders := map[string]bool{}
	for _, file := range files {
		folders[folderOf(file)] = true
	}
	delete(folders, ".")
	return slices.Sorted(maps.Keys(folders))
}

// testFolder gives the outermost folder named test or tests that a file lies in, or else its own.
func testFolder(file string) string {
	parts := strings.Split(path.Dir(file), "/")
	for i, part := range parts {
		if strings.EqualFold(part, "test") || strings.EqualFold(part, "tests") {
			return path.Join(parts[:i+1]...)
		}
	}
	return path.Dir(file)
}

func isAtTop(file string) bool {
	return !strings.Contains(file, "/")
}

func liesInAny(file string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(file, folder+"/") })
}
