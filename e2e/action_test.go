package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// actionStep is a step of action.yml. Its keys hold single lines, and the script of run.
type actionStep struct {
	keys, env map[string]string
}

// readAction goes by indentation, which is all the YAML that action.yml uses.
func readAction(tb testing.TB) (defaults map[string]string, steps []actionStep) {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join(repository, "action.yml"))
	must(tb, err)
	defaults = map[string]string{}
	for _, input := range regexp.MustCompile(`(?m)^  (\S+):\n    description: .*\n    default: "(.*)"$`).FindAllStringSubmatch(string(text), -1) {
		defaults[input[1]] = input[2]
	}
	for _, block := range strings.Split(string(text), "\n    - ")[1:] {
		step, section := actionStep{map[string]string{}, map[string]string{}}, ""
		for line := range strings.Lines(block) {
			inner, isInner := strings.CutPrefix(line, "        ")
			switch key, value, _ := strings.Cut(strings.TrimSpace(line), ":"); {
			case !isInner:
				section, step.keys[key] = key, strings.Trim(value, " |")
			case section == "run":
				step.keys["run"] += inner
			case section == "env":
				step.env[key] = strings.TrimSpace(value)
			}
		}
		steps = append(steps, step)
	}
	return defaults, steps
}

// actionJob plays a GitHub runner. PowerShell 7 lets any system play the one for Windows.
type actionJob struct {
	*world
	system, actionPath string
	shell              []string
	used               []string // other actions, which are not run
}

func withEachRunner(t *testing.T, test func(*actionJob)) {
	t.Helper()
	t.Parallel()
	for _, system := range []string{"Linux", "Windows"} {
		t.Run(system, func(t *testing.T) {
			job := &actionJob{system: system, actionPath: repository}
			switch {
			case system == "Linux":
				onlyOn(t, "unix")
				job.shell = []string{need(t, "sh"), "-e"}
			case runtime.GOOS == "windows":
				job.shell = append(powerShellLine(t, "powershell"), "-File")
			default:
				job.shell = append(powerShellLine(t, "pwsh"), "-File")
			}
			job.world = newInstallerWorld(t)
			job.setenv("GITHUB_ACTIONS", "true")
			job.setenv("GITHUB_WORKSPACE", job.project)
			job.setenv("GITHUB_PATH", job.write("../path", ""))
			job.setenv("GITHUB_OUTPUT", job.write("../output", ""))
			job.setenv("RUNNER_TEMP", job.in("../runner temp").project)
			test(job)
		})
	}
}

// useAction runs the steps until one fails, and gives the result of the last.
func (j *actionJob) useAction(inputs map[string]string) (last result) {
	j.t.Helper()
	values, steps := readAction(j.t)
	maps.Copy(values, inputs)
	lookUp := func(expression string) string {
		name := strings.Trim(expression, "${} ")
		if name == "runner.os" {
			return j.system
		}
		value, declared := values[strings.TrimPrefix(name, "inputs.")]
		if !declared {
			j.t.Fatalf("action.yml uses %q, which is no input", expression)
		}
		return value
	}
	fails := func(comparison string) bool {
		words := strings.Fields(comparison)
		return (lookUp(words[0]) == strings.Trim(words[2], "'")) != (words[1] == "==")
	}
	for _, step := range steps {
		if slices.ContainsFunc(strings.Split(step.keys["if"], "&&"), fails) {
			continue
		}
		if action := step.keys["uses"]; action != "" {
			j.used = append(j.used, action)
		} else if last = j.runStep(step, lookUp); last.code != 0 {
			break
		}
	}
	return last
}

func (j *actionJob) runStep(step actionStep, lookUp func(string) string) result {
	j.t.Helper()
	w := j.in(".")
	if dir := step.keys["working-directory"]; dir != "" {
		w = j.in(lookUp(dir))
	}
	for variable, expression := range step.env {
		w.setenv(variable, lookUp(expression))
	}
	w.setenv("GITHUB_ACTION_PATH", j.actionPath)
	if added := strings.TrimSpace(j.read("../path")); added != "" {
		w.setenv("PATH", strings.Join([]string{added, j.bin, os.Getenv("PATH")}, string(filepath.ListSeparator)))
	}
	name, script := "../step.sh", step.keys["run"]
	if step.keys["shell"] == "powershell" { // the runner adds these two lines
		name, script = "../step.ps1", "$ErrorActionPreference = 'stop'\n"+script+"if ((Test-Path -LiteralPath variable:\\LASTEXITCODE)) { exit $LASTEXITCODE }\n"
	}
	return w.command(j.shell[0], append(slices.Clone(j.shell[1:]), j.write(name, script))...).start().wait()
}

func (j *actionJob) wantFile(name, text string) {
	j.t.Helper()
	if content := j.read(name); !strings.Contains(content, text) {
		j.t.Fatalf("%s holds %q; want %q in it", name, content, text)
	}
}

const actionGates = `
[[gate]]
name = "broken"
run = ["godot", "--headless", "--", "error=hidden"]

[[gate]]
name = "-it's $(a) *; gate"
run = ["godot", "--headless", "--", "write=odd=ran"]

[[gate]]
name = "plain"
run = ["godot", "--headless", "--", "write=plain=ran"]
`

func TestActionFailsWithAnnotationsAndReports(t *testing.T) {
	withEachRunner(t, func(j *actionJob) {
		j.write("the game/project.godot", j.read("project.godot"))
		j.write("the game/boundrun.toml", actionGates)
		j.useAction(map[string]string{
			"from": j.release("release", nil), "working-directory": "the game", "keep-going": "true",
			"report": "my report.json", "junit": "$HOME junit.xml",
		}).exits(1).says("::error file=the game/run.gd,line=4::hidden")
		j.wantFile("../output", "exit-code=1\n")
		j.wantFile("the game/plain", "ran")
		j.wantFile("the game/my report.json", `"failed"`)
		j.wantFile("the game/$HOME junit.xml", `tests="3" failures="1"`)
	})
}

func TestActionRunsTheNamedGatesOnTheNamedEngine(t *testing.T) {
	withEachRunner(t, func(j *actionJob) {
		j.write("boundrun.toml", actionGates)
		j.write("my engine/"+stepsFile, "write=engine=named")
		j.useAction(map[string]string{
			"from": j.release("release", nil), "engine": j.standIn("my engine/custom" + exe), "gates": "-it's $(a) *; gate\n\n  plain\n",
		}).exits(0)
		j.wantFile("../output", "exit-code=0\n")
		j.wantFile("odd", "ran")
		j.wantFile("plain", "ran")
		j.wantFile("engine", "named")
	})
}

func TestActionKeepsBoundrunsExitCode(t *testing.T) {
	withEachRunner(t, func(j *actionJob) {
		j.useAction(map[string]string{"from": j.release("release", nil)}).exits(125).says("no boundrun.toml")
		j.wantFile("../output", "exit-code=125\n")
	})
}

func TestActionStopsWhenTheInstallFails(t *testing.T) {
	withEachRunner(t, func(j *actionJob) {
		j.useAction(map[string]string{"from": "nothing"}).exits(1).says("does not exist")
		if written := j.read("../path") + j.read("../output"); written != "" || j.used != nil {
			j.t.Fatalf("the action wrote %q and used %q", written, j.used)
		}
	})
}

func TestActionBuildsItsOwnSourceAndCanStopThere(t *testing.T) {
	withEachRunner(t, func(j *actionJob) {
		j.lendGoCaches()
		j.actionPath = j.tinySource("actions/v1.4.0").project // a runner unpacks it without .git, in a folder named after the ref
		j.useAction(map[string]string{"install-only": "true"}).exits(0).omits("first on PATH")
		j.command(filepath.Join(strings.TrimSpace(j.read("../path")), "boundrun"+exe)).start().wait().says("boundrun dev+v1.4.0")
		if len(j.used) != 1 || !strings.HasPrefix(j.used[0], "actions/setup-go@") || j.read("../output") != "" {
			j.t.Fatalf("the action used %q and wrote %q; want only Go to be set up", j.used, j.read("../output"))
		}
	})
}

func TestActionPutsNoExpressionInAScript(t *testing.T) {
	_, steps := readAction(t)
	for _, step := range steps {
		if script := step.keys["run"]; strings.Contains(script, "${{") || (script == "") == (step.keys["uses"] == "") {
			t.Errorf("step %q has the script %q", step.keys["name"], script)
		}
	}
}

func TestActionWorkflowsInTheManualAreValid(t *testing.T) {
	actionlint := need(t, "actionlint")
	w := newWorld(t)
	w.in(".git")
	w.write("boundrun/action.yml", w.read(filepath.Join(repository, "action.yml")))
	workflows := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(w.read(filepath.Join(repository, "docs", "ci.md")), -1)
	if len(workflows) == 0 {
		t.Fatal("docs/ci.md shows no workflow")
	}
	for _, workflow := range workflows {
		// Only for a local action does actionlint check the inputs.
		w.write(".github/workflows/shown.yml", strings.ReplaceAll(workflow[1], "OWNER/boundrun@TAG", "./boundrun"))
		w.command(actionlint).start().wait().exits(0)
	}
}
