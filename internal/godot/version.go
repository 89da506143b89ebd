package godot

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"boundrun/internal/textfile"
)

// Version is an engine's version. The zero Version is unknown.
type Version struct {
	Major, Minor int
	Text         string
}

// ParseVersion reads a line such as "4.6.2.stable.official.abc" or the engine's banner.
func ParseVersion(line string) (Version, bool) {
	text := strings.TrimSpace(line)
	if name, rest, isBanner := strings.Cut(text, " Engine v"); isBanner && !strings.Contains(name, " ") {
		text, _, _ = strings.Cut(rest, " ")
	}
	parts := strings.SplitN(text, ".", 3)
	if len(parts) < 3 || len(text) > 100 || strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return Version{}, false
	}
	major, majorErr := strconv.Atoi(parts[0])
	minor, minorErr := strconv.Atoi(parts[1])
	if majorErr != nil || minorErr != nil || major < 3 {
		return Version{}, false
	}
	return Version{major, minor, text}, true
}

// FindVersion gives the first version in an engine's output.
func FindVersion(output []byte) Version {
	for line := range bytes.Lines(output) {
		if version, found := ParseVersion(string(line)); found {
			return version
		}
	}
	return Version{}
}

// Known reports whether the engine told its version.
func (v Version) Known() bool {
	return v.Major != 0
}

// AtLeast reports whether the version is known to be the given one or later.
func (v Version) AtLeast(major, minor int) bool {
	return v.Major > major || (v.Major == major && v.Minor >= minor)
}

// SameRelease reports whether two versions differ in no more than their patches.
func (v Version) SameRelease(other Version) bool {
	return v.Major == other.Major && v.Minor == other.Minor
}

// PrintsStackAtCrash reports whether the crash handler prints the calls of the script that was running.
func (v Version) PrintsStackAtCrash() bool {
	return v.AtLeast(4, 5)
}

// LocaleVariables gives the environment entries that keep Godot 3 from printing errors about the C locale.
// It reads LANG alone and falls back to English, while LC_ALL keeps the locale for all other programs.
func (v Version) LocaleVariables(getenv func(string) string) []string {
	locale := getenv("LANG")
	if name, _, _ := strings.Cut(locale, "."); v.Major != 3 || (name != "C" && name != "POSIX") {
		return nil
	}
	return []string{"LANG=en", "LC_ALL=" + cmp.Or(getenv("LC_ALL"), getenv("LC_CTYPE"), locale)}
}

// TakesLogFile reports whether --log-file may be passed. Before 4.3 its value would displace the scene.
// On Windows an engine that tells nothing is likely one that speaks only through its log.
func (v Version) TakesLogFile(goos string) bool {
	return v.AtLeast(4, 3) || (!v.Known() && goos == "windows")
}

// TakesImport reports whether the engine knows --import, as one that tells no version is taken to.
// It came with 4.3, and with 4.2.2, the last patch of 4.2.
func (v Version) TakesImport() bool {
	return !v.Known() || v.AtLeast(4, 3) || strings.HasPrefix(v.Text, "4.2.2.")
}

// HeadlessArg is the option that keeps the window away, as far as the version has one.
func (v Version) HeadlessArg() string {
	if v.Major == 3 {
		return "--no-window"
	}
	return "--headless"
}

// VersionMemo is where the version of one engine file is remembered. A changed file is asked again.
type VersionMemo struct {
	path, identity string
}

// NewVersionMemo returns the memo, under stateDir, for the program that words start.
func NewVersionMemo(stateDir string, words []string) VersionMemo {
	key := fnv.New64a()
	_, _ = key.Write([]byte(strings.Join(words, "\x00")))
	memo := VersionMemo{path: filepath.Join(stateDir, "engines", strconv.FormatUint(key.Sum64(), 16))}
	if info, err := os.Stat(words[0]); err == nil {
		memo.identity = fmt.Sprintf("%d %d\n", info.Size(), info.ModTime().UnixNano())
	}
	return memo
}

// Recall gives the remembered version, which may be that the engine tells none.
func (m VersionMemo) Recall() (version Version, found bool) {
	line, found := m.Read("")
	version, _ = ParseVersion(line)
	return version, found
}

// Read gives what was written on a topic for this very engine.
func (m VersionMemo) Read(topic string) (text string, found bool) {
	stored, err := os.ReadFile(m.path + topic)
	text, current := strings.CutPrefix(string(stored), m.identity)
	return text, err == nil && current
}

// Forget has the engine asked again.
func (m VersionMemo) Forget() {
	_ = os.Remove(m.path) // there may be none
}

// Remember is best effort: without a memo the engine is asked again.
func (m VersionMemo) Remember(version Version) {
	m.Write("", version.Text)
}

// Write keeps something else that the engine has told, with the same effort. The topic ends a file's name.
func (m VersionMemo) Write(topic, text string) {
	if m.path != "" && os.MkdirAll(filepath.Dir(m.path), 0o700) == nil {
		_ = textfile.Replace(m.path+topic, []byte(m.identity+text))
	}
}
