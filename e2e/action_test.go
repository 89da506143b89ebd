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

	"go.yaml.in/yaml/v3"
)

// actionFile is action.yml.
type actionFile struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []actionStep }
}

type actionStep struct {
	Name, If, Uses, Shell, Run string
	WorkingDirectory           string `yaml:"working-directory"`
	Env                        map[string]string
}

func readAction(tb testing.TB) (file actionFile) {
	tb.Helper()
	must(tb, yaml.Unmarshal(contentOf(filepath.Join(repository, "action.yml")), &file))
	return file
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
	file := readAction(j.t)
	values := map[string]string{}
	for name, input := range file.Inputs {
		values[name] = input.Default
	}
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
	isFalse := func(comparison string) bool {
		words := strings.Fields(comparison)
		equal := lookUp(words[0]) == strings.Trim(words[2], "'")
		if words[1] == "==" {
			return !equal
		}
		return equal
	}
	for _, step := range file.Runs.Steps {
		if slices.ContainsFunc(strings.Split(step.If, "&&"), isFalse) {
			continue
		}
		if step.Uses != "" {
			j.used = append(j.used, step.Uses)
			continue
		}
		last = j.runStep(step, lookUp)
		if last.code != 0 {
			break
		}
	}
	return last
}

func (j *actionJob) runStep(step actionStep, lookUp func(string) string) result {
	j.t.Helper()
	w := j.in(".")
	if step.WorkingDirectory != "" {
		w = j.in(lookUp(step.WorkingDirectory))
	}
	for variable, expression := range step.Env {
		w.setenv(variable, lookUp(expression))
	}
	w.setenv("GITHUB_ACTION_PATH", j.actionPath)
	if added := strings.TrimSpace(j.read("../path")); added != "" {
		w.setenv("PATH", pathList(added, j.bin, os.Getenv("PATH")))
	}
	script := j.write("../step.sh", step.Run)
	if step.Shell == "powershell" {
		script = j.write("../step.ps1", runnerPrologue+step.Run+runnerEpilogue)
	}
	return w.command(j.shell[0], append(slices.Clone(j.shell[1:]), script)...).start().wait()
}

// A runner adds these lines to each PowerShell step.
const (
	runnerPrologue = "$ErrorActionPreference = 'stop'\n"
	runnerEpilogue = `if ((Test-Path -LiteralPath variable:\LASTEXITCODE)) { exit $LASTEXITCODE }`
)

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
		j.useAction(map[string]string{"from": j.release("release", nil), "gates": "missing"}).exits(125).says("there is no gate")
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
	steps := readAction(t).Runs.Steps
	if len(steps) == 0 {
		t.Fatal("the action has no steps")
	}
	for _, step := range steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("step %q has an expression in its script", step.Name)
		}
		if step.Run == "" && step.Uses == "" {
			t.Errorf("step %q does nothing", step.Name)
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
