package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"boundrun/internal/judge"
	"boundrun/internal/phrase"

	"github.com/bmatcuk/doublestar/v4"
)

// assign and add give the function with which an option takes a setting.
func assign[T any](into *T, parse func(Setting) (T, error)) func(Setting) error {
	return func(s Setting) error {
		value, err := parse(s)
		if err == nil {
			*into = value
		}
		return err
	}
}

func add[T any](list *[]T, parse func(Setting) (T, error)) func(Setting) error {
	return assign(list, func(s Setting) ([]T, error) {
		value, err := parse(s)
		return append(*list, value), err
	})
}

func byValue[T any](parse func(string) (T, error)) func(Setting) (T, error) {
	return func(s Setting) (T, error) { return parse(s.Value) }
}

// choose takes either word, or both.
func choose(firstWord string, first *bool, secondWord string, second *bool) func(Setting) error {
	return func(s Setting) error {
		for word := range strings.SplitSeq(s.Value, ",") {
			choice := map[string]*bool{firstWord: first, secondWord: second}[strings.TrimSpace(word)]
			if choice == nil {
				return fmt.Errorf("want %s, %s, or %[1]s,%[2]s", firstWord, secondWord)
			}
			*choice = true
		}
		return nil
	}
}

func parseSwitch(s Setting) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(s.Value)) {
	case "true", "1", "yes", "on":
		return true, nil
	case "false", "0", "no", "off":
		return false, nil
	default:
		return false, errors.New("want true or false")
	}
}

func parseCount(s Setting) (int, error) {
	n, err := strconv.Atoi(strings.TrimSpace(s.Value))
	if err != nil || n < 0 {
		return 0, errors.New("want a whole number such as 2, or 0 for no limit")
	}
	return n, nil
}

func parseExclusion(s Setting) (string, error) {
	glob := strings.Trim(strings.TrimPrefix(strings.TrimPrefix(strings.ReplaceAll(s.Value, `\`, "/"), "res://"), "./"), "/")
	if glob == "" || !doublestar.ValidatePattern(glob) {
		return "", errors.New(`want a path or glob in the project, such as "old" or "**/*_draft.gd"`)
	}
	return glob, nil
}

// Path makes the setting's value an absolute path, from the folder where the setting was made.
func (s Setting) Path() (string, error) {
	if s.Value == "" {
		return "", errors.New("want a path, such as out/report.json")
	}
	if rest, found := strings.CutPrefix(s.Value, "~/"); found { // no shell expands it in a file or after =
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	if filepath.IsAbs(s.Value) {
		return filepath.Clean(s.Value), nil
	}
	return filepath.Join(s.Dir, s.Value), nil
}

// parseProgram leaves a bare name to PATH, unless a file of that name lies where the setting was made.
func parseProgram(s Setting) (string, error) {
	path, err := s.Path()
	if _, missing := os.Stat(path); err == nil && missing != nil && filepath.Base(s.Value) == s.Value {
		return s.Value, nil
	}
	return path, err
}

func parseOutput(s Setting) (Setting, error) {
	switch {
	case strings.HasPrefix(s.Value, "user://"):
		return s, errors.New(`want a path in or outside the project, such as "shots/*.png", since user:// may be thrown away`)
	case s.Value == "" || !doublestar.ValidatePattern(filepath.ToSlash(s.Value)):
		return s, errors.New(`want a glob such as "shots/*.png" or "build/**/*.pck"`)
	default:
		return s, nil
	}
}

func parsePattern(s Setting) (judge.Pattern, error) {
	fromShell := s.Origin == FromFlag || s.Origin == FromEnvironment
	if fromShell && rewrittenByGitBash(s.Value) {
		return judge.Pattern{}, errors.New("Git Bash has turned a pattern with a / into a Windows path; " + //nolint:staticcheck // a name
			"put MSYS_NO_PATHCONV=1 before boundrun, or move the pattern to " + FileName)
	}
	return judge.ParsePattern(s.Value)
}

// rewrittenByGitBash recognises what Git Bash and MSYS2 make of an argument such as /root/Main: a path in their own folder.
func rewrittenByGitBash(text string) bool {
	if os.Getenv("MSYSTEM") == "" || os.Getenv("MSYS_NO_PATHCONV") != "" || os.Getenv("MSYS2_ARG_CONV_EXCL") == "*" {
		return false
	}
	normal := func(path string) string { return strings.ToLower(strings.ReplaceAll(path, `\`, "/")) }
	ownFolders := []string{":/program files/git/", "/programs/git/", "/scoop/apps/git/", ":/msys64/"}
	if installed := os.Getenv("EXEPATH"); installed != "" {
		ownFolders = append(ownFolders, strings.TrimSuffix(normal(installed), "/bin")+"/")
	}
	return phrase.ContainsAny(normal(text), ownFolders...)
}

// keepWhole is for a value that can be read only once the project is known.
func keepWhole(s Setting) (Setting, error) {
	return s, nil
}
