package e2e

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"

	"boundrun/internal/config"
	"boundrun/internal/verdict"
)

// manual gives the text of each page by its path from the top of the checkout.
func manual(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	must(t, err)
	pages := map[string]string{}
	for _, path := range append(paths, filepath.Join(repository, "README.md"), filepath.Join(repository, "examples", "README.md")) {
		pages[filepath.ToSlash(path[len(repository)+1:])] = string(contentOf(path))
	}
	return pages
}

func blocks(page, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		found = append(found, match[1])
	}
	return found
}

func TestManualsCommandsRun(t *testing.T) {
	onlyOn(t, "linux")
	t.Parallel()
	engine := newestGodot4(t)
	need(t, "Xvfb")
	for name, page := range manual(t) {
		commands := regexp.MustCompile(`(?m)^(?:echo |boundrun ).*?(?:# exit (\d+))?$`).FindAllStringSubmatch(strings.Join(blocks(page, "sh"), ""), -1)
		if commands == nil {
			continue
		}
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.copyExample(engine)
			w.putOnPath(engine.path) // and in no variable, so that it is found as a reader's would be
			w.setenv("PATH", pathList(w.bin, filepath.Dir(binary(t, "boundrun")), "/usr/bin", "/bin"))
			w.setenv("LANG", "C")
			for _, command := range commands {
				t.Log(command[0])
				w.command("sh", "-c", command[0]).start().wait().exits(number("0" + command[1]))
			}
		})
	}
}

func TestReadmesDemoRuns(t *testing.T) {
	t.Parallel()
	need(t, "go")
	binary(t, "boundrun") // fills the build cache, which may take longer than patience allows

	// Each demo builds the same bin/boundrun.
	var oneAtATime sync.Mutex
	onEachEngine(t, []string{"godot3", "godot4"}, func(t *testing.T, engine realEngine) {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		w := newSerialWorld(t)
		w.useEngine(engine)
		w.lendGoCaches()
		w.setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -buildvcs=false")
		w.in(repository).command("go", "run", "./dev", "demo").start().wait().exits(0).says(engine.release, "PASSED", "FAILED", "TIMEOUT")
	})
}

func TestManualsConfigsAreValid(t *testing.T) {
	w := newWorld(t)
	count := 0
	for name, page := range manual(t) {
		for _, text := range blocks(page, "toml") {
			count++
			if _, err := config.Read(w.write("boundrun.toml", text)); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
	if count == 0 {
		t.Error("the manual shows no boundrun.toml")
	}
}

func TestReferenceIsComplete(t *testing.T) {
	pages := manual(t)
	for _, name := range config.OptionNames() {
		if !regexp.MustCompile("\\| `--" + name + "[ `]").MatchString(pages["docs/reference.md"]) {
			t.Errorf("--%s is not in the reference", name)
		}
	}
	for _, kind := range []reflect.Type{reflect.TypeFor[verdict.Report](), reflect.TypeFor[verdict.Error](), reflect.TypeFor[verdict.File](), reflect.TypeFor[verdict.Frame]()} {
		for _, field := range reflect.VisibleFields(kind) {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); len(key) > 1 && !strings.Contains(pages["docs/report.md"], "`"+key+"`") {
				t.Errorf("%s is not in the report's page", key)
			}
		}
	}
}

func TestManualsLinksLead(t *testing.T) {
	for name, page := range manual(t) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(page, -1) {
			target := page
			if link[1] != "" {
				target = string(contentOf(filepath.Join(repository, filepath.Dir(name), link[1])))
			}
			headings := strings.ReplaceAll(regexp.MustCompile(`[^a-z0-9#\n -]`).ReplaceAllString(strings.ToLower(target), ""), " ", "-")
			if target == "" || (link[2] != "" && !strings.Contains(headings, "#-"+link[2]+"\n")) {
				t.Errorf("%s: %s leads nowhere", name, link[0])
			}
		}
	}
}
