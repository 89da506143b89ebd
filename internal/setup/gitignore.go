package setup

import (
	"os/exec"
	"path/filepath"
	"strings"

	"boundrun/lock"
)

const gitignoreFile = ".gitignore"

// addIgnoreRules adds a rule for each thing that runs write, unless the repository has one.
func (w workspace) addIgnoreRules(text string) (edited, detail string, err error) {
	var missing []string
	want := func(pattern, sample string) {
		if !hasIgnoreRule(text, pattern) && !w.gitHasRuleFor(sample) {
			missing = append(missing, pattern)
		}
	}
	want(lock.FileName+"*", lock.FileName+".ticket")
	cache := w.project.DataDir(w.project.Major())
	if name := filepath.Base(cache); strings.HasPrefix(name, ".") {
		want(name+"/", name+"/file")
	} else { // other folders may be called godot or import too
		want("/"+escapeGlob(w.relative(cache))+"/", name+"/file")
	}
	if w.project.Major() == 3 && len(w.project.CSharpProjects()) > 0 {
		want(".mono/", ".mono/file")
	}
	if len(missing) == 0 {
		return text, "", nil
	}
	paragraph := "# Written by runs of Godot and boundrun\n" + strings.Join(missing, "\n") + "\n"
	return appendParagraph(text, paragraph), "ignores " + strings.Join(missing, " and "), nil
}

func escapeGlob(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?", "\r", "?").Replace(path)
}

// hasIgnoreRule also counts a rule that has been taken back on purpose.
func hasIgnoreRule(text, pattern string) bool {
	for line := range strings.Lines(text) {
		if strings.TrimRight(strings.TrimPrefix(line, "!"), "/ \r\n") == strings.TrimSuffix(pattern, "/") {
			return true
		}
	}
	return false
}

// gitHasRuleFor asks git about a file of the project. Only a .gitignore counts, since teammates lack the user's own rules.
func (w workspace) gitHasRuleFor(file string) bool {
	git := exec.Command("git", "-c", "core.excludesFile=", "-c", "core.fsmonitor=", "check-ignore", "--no-index", "--verbose", file)
	git.Dir = w.project.Dir
	rule, _ := git.Output() // with no git or no repository, a rule too many does no harm
	return strings.Contains(string(rule), gitignoreFile)
}
