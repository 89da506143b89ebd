package judge_test

import (
	"fmt"
	"strings"
	"testing"

	"boundrun/internal/judge"
)

func gutRun(version string, body []string, totals ...string) read {
	lines := append([]string{"GUT version:  " + version, "res://test/test_a.gd"}, body...)
	return out(append(append(lines, "= Run Summary", "Totals"), append(totals, "---- end ----")...)...)
}

func errorIn(frames ...string) read {
	lines := []string{"ERROR: too poor", "   at: push_error (core/variant/variant_utility.cpp:1)", "   GDScript backtrace (most recent call first):"}
	for i, frame := range append([]string{"spend (res://wallet.gd:7)"}, frames...) {
		lines = append(lines, fmt.Sprintf("       [%d] %s", i, frame))
	}
	return bad(lines...)
}

func TestFrameworks(t *testing.T) {
	const (
		test, runner, hook = "test_a (res://test/test_a.gd:3)", "_run_test (res://addons/gut/gut.gd:1)", "after_all (res://test/test_a.gd:1)"
		asserting          = "_execute (res://addons/gdUnit4/src/asserts/GdUnitGodotErrorAssertImpl.gd:22)"
		quote, unexcused   = "[ExpectedError]Expected push_error error containing 'Poor'.  ", "res://wallet.gd:7 too poor"
	)
	green := func(body ...string) read {
		return gutRun("9.6.0", append([]string{"* test_a"}, body...), "Tests 1", "Passing Tests 1")
	}
	gdUnit := func(lines ...string) read {
		return out(append([]string{"Run Test Suite: res://a_test.gd"}, lines...)...)
	}
	gdUnitGreen := gdUnit("Overall Summary: 1 test cases | 0 errors | 0 failures | 0 flaky | 0 skipped | 1 orphans |")
	for name, c := range map[string]struct {
		args  []string
		code  int
		reads []read
		want  string
	}{
		"plain":              {nil, 0, []read{out("TESTS passed=2 failed=0")}, "passed"},
		"plain failure":      {nil, 0, []read{out("[12:00] TESTS passed=2 failed=1", "TESTS passed=2 failed=0")}, ":0 1 test failed"},
		"plain, after dots":  {nil, 0, []read{out("...TESTS passed=2 skipped=1 failed=2")}, ":0 2 tests failed"},
		"plain, quoted":      {nil, 0, []read{out("prints 'TESTS passed=0 failed=1', or TESTS passed=N")}, "passed"},
		"plain, nothing ran": {nil, 0, []read{out("TESTS passed=0 failed=0")}, ":0 TESTS ran no tests"},

		"GUT, asserted":            {nil, 0, []read{errorIn(test, runner), green()}, "passed"},
		"GUT, tracking off":        {[]string{"-gno_error_tracking"}, 0, []read{errorIn(test, runner), green()}, unexcused},
		"GUT, errors do not fail":  {[]string{"-gfailure_error_types=engine"}, 0, []read{errorIn(test, runner), green()}, unexcused},
		"GUT, option with a space": {[]string{"-gfailure_error_types", "gut"}, 0, []read{errorIn(test, runner), green()}, unexcused},
		"GUT, counted anyway":      {[]string{"-gfailure_error_types", "gut"}, 0, []read{errorIn(test, runner), green("[ExpectedError]")}, "passed"},
		"GUT, while loading":       {nil, 0, []read{errorIn("test_data (res://x.gd:1)", "add_script (res://addons/gut/gut.gd:1)"), green()}, unexcused},
		"GUT, game's logger":       {nil, 0, []read{green("[ERROR]:  words")}, "passed"},
		"GUT, its own error":       {nil, 0, []read{gutRun("9.6.0", []string{"[ERROR]:  no path"}, "Errors 1", "Tests 1")}, ":0 GUT: no path"},
		"GUT 9.4":                  {nil, 0, []read{errorIn(test, runner), gutRun("9.4.0", []string{"* test_a"}, "Tests 1")}, unexcused},
		"GUT, hook after a test":   {nil, 0, []read{errorIn(hook, runner, test), green()}, unexcused},
		"GUT, helper of a hook":    {nil, 0, []read{errorIn("test_data (res://x.gd:1)", hook, runner), green()}, unexcused},
		"GUT, deferred and named":  {nil, 0, []read{errorIn(), green(quote)}, "passed"},
		"GUT, parameterized": {
			[]string{"-gfailure_error_types", "gut"}, 0,
			[]read{errorIn(test, runner), errorIn(test, runner), gutRun("9.6.0", []string{"* test_a<parameterized>", "- params[0](1)", quote, "- params[1](2)", quote}, "Tests 1")}, "passed",
		},
		"GUT, one parameter asserts": {
			[]string{"-gfailure_error_types", "gut"}, 0,
			[]read{errorIn(test, runner), errorIn(test, runner), gutRun("9.6.0", []string{"* test_a<parameterized>", "- params[0](1)", quote, "- params[1](2)"}, "Tests 1")}, unexcused,
		},
		"GUT, name used up": {nil, 0, []read{errorIn(), errorIn(test, runner), green(quote)}, unexcused},
		"GUT, failed test": {
			nil, 0, []read{errorIn(test, runner), gutRun("9.6.0", []string{"* test_a", "res://printed.gd", "  [Failed]:  1 is not 2", "  at line 9"}, "Tests 1", "Passing Tests none", "Failing Tests 1")},
			"res://test/test_a.gd:9 test_a failed: 1 is not 2",
		},
		"GUT, dropped suite": {
			nil, 0, []read{green("[WARNING]:  Ignoring script res://test/test_b.gd because it does not extend GutTest")},
			":0 GUT: Ignoring script res://test/test_b.gd because it does not extend GutTest",
		},
		"GUT, helper class":  {nil, 0, []read{green("[WARNING]:  Ignoring Inner Class TestData because it does not extend GutTest")}, "passed"},
		"GUT, all pending":   {nil, 0, []read{gutRun("9.6.0", nil, "Tests 1", "Passing Tests none", "Risky/Pending 1")}, ":0 GUT ran no tests"},
		"GUT 7.1, no assert": {nil, 0, []read{gutRun("7.1.0", nil, "Tests: 1", "Passing asserts: 0", "Failing asserts: 0")}, ":0 GUT ran no tests"},
		"GUT 7, after a yield": {
			nil, 0, []read{gutRun("7.4.3", []string{"* test_a", "waiting\x1b[2K\x1b[7Dwaiting.\x1b[2K\x1b[8D* test_b", "[Failed]:  no", "at line 4"}, "Failing tests 1")},
			"res://test/test_a.gd:4 test_b failed: no",
		},
		"GUT, quit midway": {nil, 0, []read{out("GUT version:  9.6.0", "* test_a")}, ":0 GUT printed no summary, so its tests did not finish"},
		"GUT, never began": {[]string{"-s", "addons/gut/gut_cmdln.gd"}, 0, nil, ":0 GUT printed no summary, so its tests did not finish"},
		"GUT, help":        {[]string{"-s", "addons/gut/gut_cmdln.gd", "-gh"}, 0, []read{out("GUT version:  9.6.0")}, "passed"},

		"gdUnit4, orphans":  {nil, 101, []read{gdUnitGreen}, "passed"},
		"gdUnit4, asserted": {nil, 0, []read{errorIn(asserting), gdUnitGreen}, "passed"},
		"gdUnit4, later":    {nil, 0, []read{errorIn("is_push_error (res://addons/gdUnit4/x.gd:1)", asserting), gdUnitGreen}, unexcused},
		"gdUnit4, all skipped": {
			nil, 0, []read{gdUnit("Overall Summary: 2 test cases | 0 errors | 0 failures | 0 flaky | 2 skipped | 0 orphans |")}, ":0 gdUnit4 ran no tests",
		},
		"gdUnit4, failed hook": {
			nil, 0, []read{gdUnit("a_test:finalze", "  Report:", "    line 5: Expecting: 2", "Statistics:", "Overall Summary: 1 test cases | 0 errors | 1 failures |")},
			"res://a_test.gd:5 a hook failed: Expecting: 2",
		},
		"gdUnit4, failed test": {
			nil, 0, []read{gdUnit("  res://a_test.gd > test_a FAILED 2ms", "  Report:", "    line 9: Expecting:", "     '2'",
				"Statistics: 1 test cases | 0 errors | 1 failures | PASSED", "Executed test cases : (1/1)")},
			"res://a_test.gd:9 test_a failed: Expecting: '2'",
		},

		"dotnet, no test":         {nil, 0, []read{out("No test is available in /src/game.dll. Make sure that test discoverer")}, ":0 dotnet test ran no tests"},
		"dotnet, filter":          {nil, 0, []read{out("No test matches the given testcase filter `x` in /src/game.dll")}, ":0 dotnet test ran no tests"},
		"dotnet, skipped":         {nil, 0, []read{out("Skipped! - Failed:     0, Passed:     0, Skipped:     2, Total:     2")}, ":0 dotnet test ran no tests"},
		"dotnet, only built":      {[]string{"dotnet", "test"}, 0, nil, ":0 dotnet test printed no summary, so its tests did not finish"},
		"dotnet, quiet":           {nil, 0, []read{out("Test run for /src/game.dll (net8)")}, ":0 dotnet test printed no summary, so its tests did not finish"},
		"dotnet, a script's list": {nil, 0, []read{out("Test run for /src/game.dll (net8)", "The following Tests are available:")}, "passed"},
		"dotnet, a list":          {[]string{"dotnet", "test", "--list-tests"}, 0, nil, "passed"},
		"dotnet, failed test": {
			nil, 0, []read{out("Test run for /src/game.dll (.NETCoreApp,Version=v8.0)", "  Failed Wallet.Pays [12 ms]", "  Error Message:", "   Expecting: 2",
				"  Stack Trace:", "     at Check.Equal(Int32 a) in /src/Check.cs:line 3", "   at Wallet.Pays() in /src/Wallet.cs:line 9", "",
				"Failed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3")},
			"/src/Wallet.cs:9 Wallet.Pays failed: Expecting: 2",
		},

		"vest, empty glob":   {[]string{"-s", "vest-cli.gd", "--vest-glob", "res://*.test.gd"}, 0, []read{out("All tests passed!")}, ":0 vest ran no tests"},
		"vest, empty report": {[]string{"-s", "vest-cli.gd"}, 0, []read{out("TAP version 14", "1..0", "All tests passed!")}, ":0 vest ran no tests"},

		"GoDotTest":              {nil, 0, []read{out("> ^^ >> Started testing! :3", "> OK >> Test results: Passed: 2 | Failed: 0 | Skipped: 1")}, "passed"},
		"GoDotTest, nothing ran": {nil, 0, []read{out("> OK >> Test results: Passed: 0 | Failed: 0 | Skipped: 0")}, ":0 GoDotTest ran no tests"},
		"GoDotTest, failed test": {
			nil, 0, []read{out("Info (GoTest): > ^^ >> Started testing! :3", "Info (GoTest): > !! >> Suite::Pays [Test] > Error occurred: too poor",
				"   at Suite.Pays() in /src/Suite.cs:line 8", "Info (GoTest): > !! >> Test results: Passed: 2 | Failed: 1 | Skipped: 0")},
			"/src/Suite.cs:8 Suite::Pays failed: too poor",
		},
	} {
		if have := describe(judged(t, c.args, c.code, c.reads...)); have != c.want {
			t.Errorf("%s: have %q, want %q", name, have, c.want)
		}
	}
}

func TestOnlyWhatATestMayProvokeGetsTheHintToIgnore(t *testing.T) {
	green := out("Run Test Suite: res://a_test.gd", "Overall Summary: 1 test cases | 0 errors | 0 failures |")
	dropped := bad("SCRIPT ERROR: Parse Error: Expected parameter name.", "          at: GDScript::reload (res://b_test.gd:2)",
		`ERROR: Failed to load script "res://b_test.gd" with error "Parse error".`, "   at: load (modules/gdscript/gdscript.cpp:1)")
	for want, printed := range map[string]read{"--ignore": errorIn(), "left out of the counts": dropped} {
		if hints := judged(t, nil, 0, printed, green).Hints; len(hints) != 1 || !strings.Contains(hints[0], want) {
			t.Errorf("the hints are %q, want one with %q", hints, want)
		}
	}
}

func TestCounts(t *testing.T) {
	for name, c := range map[string]struct {
		read read
		want string // passed, failed, skipped
	}{
		"GUT 7.1": {
			gutRun("7.1.0", []string{"* test_a", "[WARNING]:  Test did not assert"}, "Tests: 4", "Passing asserts: 9", "Failing asserts: 0", "Pending: 1"), "2 0 2",
		},
		"GUT 7.4":              {gutRun("7.4.3", nil, "Passing tests 2", "Failing tests 0", "Risky tests 1", "\x1fPending: 1", "Asserts: 5 of 5 passed"), "2 0 2"},
		"GUT 7.4, failed hook": {gutRun("7.4.3", nil, "Passing tests 2", "Failing tests 0", "Asserts: 4 of 5 passed"), "2 1 0"},
		"gdUnit4 4.2": {
			out("Run Test Suite res://a.gd", "| 2 total | 0 error | 0 failed | 0 skipped | 0 orphans |",
				"Run Test Suite res://b.gd", "| 5 total | 0 error | 0 failed | 1 skipped | 0 orphans |", "Total test cases:  5"), "4 0 1",
		},
		"gdUnit4 4.5": {
			out("Run Test Suite res://a.gd", "Run Test: res://a.gd > test_a :FAILED 2ms", "Run Test: res://a.gd > test_a :FLAKY (2 retries) 2ms",
				"Statistics: | 2 tests cases | 0 error | 0 failed | 1 flaky | 0 skipped | 0 orphans |",
				"Run Test Suite res://b.gd", "Run Test: res://b.gd > test_b :FAILED 2ms",
				"Statistics: | 4 tests cases | 0 error | 3 failed | 1 flaky | 0 skipped | 0 orphans |", "Executed test cases: (4/4)"), "3 1 0",
		},
		"dotnet, three assemblies": {
			out("No test is available in /src/game.dll.", "Passed!  - Failed:     0, Passed:     3, Skipped:     1, Total:     4",
				"Passed!  - Failed:     0, Passed:     2, Skipped:     0, Total:     2"), "5 0 1",
		},
		"dotnet, verbose": {out("Test Run Failed.", "Total tests: 6", "     Passed: 3", "     Failed: 2", "    Skipped: 1", " Total time: 1 Seconds", "Passed: 9"), "3 2 1"},
		"dotnet 9":        {out("Test summary: total: 6; failed: 2; succeeded: 3; skipped: 1; duration: 8,7s"), "3 2 1"},
		"dotnet, MTP":     {out("Test run summary: Passed!", "  total: 4", "  failed: 0", "  succeeded: 3", "  skipped: 1", "  duration: 1s"), "3 0 1"},
		"vest": {
			out("TAP version 14", "1..2", "# Subtest: A", "  1..2", "  ok 1 - a", "  not ok 2 - b", "not ok 1 - A",
				"# Subtest: B", "  1..2", "  ok 1 - c", "  ok 2 - d\t# SKIP", "ok 2 - B"), "2 1 1",
		},
	} {
		tests := judged(t, []string{"-s", "vest-cli.gd"}, 0, c.read).Tests
		if tests == nil || fmt.Sprint(tests.Passed, tests.Failed, tests.Skipped) != c.want {
			t.Errorf("%s: have %+v, want %s", name, tests, c.want)
		}
	}
}

func TestVestPassesWithoutAReportIfItsGlobMatches(t *testing.T) {
	args := []string{"-s", "vest-cli.gd", "--vest-glob", "res://*.test.gd"}
	subject := subjectOf(t, "4.5.stable", args, map[string]string{"tests/a.test.gd": ""})
	if have := describe(exited(started(subject, judge.Rules{}, out("All tests passed!")))); have != "passed" {
		t.Errorf("have %q", have)
	}
}
