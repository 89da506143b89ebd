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
	frameworks := append([]Gate{s.gutGate(scripts), s.gdUnitGate(scripts), s.vestGate(scripts)}, s.csharpTestGates()...)
	gates := slices.DeleteFunc(frameworks, func(g Gate) bool { return len(g.Files) == 0 })

	// As in tests/run_tests.gd, tests/run.gd and test_runner.gd, but not in latest.gd or test_run_speed.gd.
	mentionsTests := regexp.MustCompile(`(^|[/_-])[Tt]ests?[/_.-]|Tests?[A-Z.]`).MatchString
	isRunner := regexp.MustCompile(`(?i)(^|/)(run\w*|\w*runner|(all_)?tests)\.gd$`).MatchString
	var doubtful []string
	runners := 0
	for _, script := range filter(scripts.descendantsOf("SceneTree", "MainLoop"), mentionsTests) {
		if !isRunner(script) {
			doubtful = append(doubtful, script)
			continue
		}
		gates = append(gates, Gate{
			Name: numbered("tests", runners), Run: s.headlessEngine("-s", "res://"+script), Files: []string{script}, Runner: script,
			comment: "Runs the project's own test script.",
		})
		runners++
	}
	if len(gates) == 0 && len(doubtful) == 0 {
		doubtful = filter(s.own, regexp.MustCompile(`(?i)(^|/)(tests?/.*|run_?tests|test_?runner)\.(gd|tscn|cs|sh)$`).MatchString)
	}
	if len(doubtful) > 0 && runners == 0 { // a runner may well start them
		gates = append(gates, Gate{Files: doubtful})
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
	g := Gate{Name: "gut", Runner: "addons/gut/gut_cmdln.gd", Files: s.testsOf(scripts, "gut", base...), comment: "Runs the GUT tests."}
	g.Run = s.headlessEngine("-s", "res://"+g.Runner, "-gexit", "-gignore_pause")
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
	g := Gate{
		Name:    "gdunit",
		Runner:  "addons/gdUnit4/bin/GdUnitCmdTool.gd",
		Files:   s.testsOf(scripts, "gdUnit4", "GdUnitTestSuite", "res://addons/gdUnit4/src/GdUnitTestSuite.gd"),
		comment: "Runs the gdUnit4 tests. Without -rd, their HTML report is kept, in reports/.",
	}
	g.Run = s.headlessEngine("-s", "res://"+g.Runner, "--ignoreHeadlessMode", "-c", "-rd", "user://reports")
	folders := testFolders(g.Files)
	for _, place := range slices.Concat(folders, filter(g.Files, isAtTop)) {
		g.Run = append(g.Run, "-a", "res://"+place)
	}
	return g
}

// vestGate takes one glob, and so the first of vest's two ways to name a test that is in use.
func (s survey) vestGate(scripts scriptIndex) Gate {
	g := Gate{Name: "vest", Runner: "addons/vest/cli/vest-cli.gd", Files: s.testsOf(scripts, "vest", "VestTest"), comment: "Runs the vest tests."}
	glob := "*test_*.gd" // a star also spans folders
	if slices.ContainsFunc(g.Files, func(file string) bool { return strings.HasSuffix(file, ".test.gd") }) {
		glob = "*.test.gd"
	}
	if folders := testFolders(g.Files); len(folders) == 1 && !slices.ContainsFunc(g.Files, isAtTop) {
		glob = folders[0] + "/" + glob
	}
	g.Run = s.headlessEngine("-s", "res://"+g.Runner, "--vest-glob", "res://"+glob, "--vest-report-format", "tap")
	return g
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
