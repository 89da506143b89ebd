// Package godot knows the engine: how to find it, how it reads its arguments, what its projects
// hold and how it prints its messages.
package godot

import (
	"slices"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/phrase"
)

// BareWord is the command that stands for whichever engine is installed.
const BareWord = "godot"

// IsEngine reports whether a program is the engine, going by its file name. The path may be of any system.
// It errs towards no, since engine flags break other programs; --engine names one that it misses.
func IsEngine(path string) bool {
	path = strings.ToLower(strings.TrimRight(strings.ReplaceAll(path, `\`, "/"), "/"))
	name := path[strings.LastIndexByte(path, '/')+1:]
	if strings.HasPrefix(name, "summer") { // plain `summer` is an npm tool
		return name == "summer.exe" || name == "summer.app" || name == "summer_console.exe" ||
			strings.HasPrefix(name, "summer-linux-") || strings.HasSuffix(path, ".app/contents/macos/summer")
	}
	if isFlatpakEngine(name) {
		return true
	}
	if !phrase.HasAnyPrefix(name, "godot", "redot") {
		return false
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-_. ()", r) })
	isBrand := len(strings.TrimRight(words[0], "0123456789")) == len("godot") // unlike godotenv
	return isBrand && !slices.ContainsFunc(words[1:], func(word string) bool {
		return !slices.Contains(buildWords, strings.TrimRight(word, "0123456789"))
	})
}

// buildWords can follow "godot" in the name of an engine, with a number or without, unlike "mcp" or "tests".
var buildWords = []string{
	"", "v", "x", "stable", "rc", "beta", "alpha", "dev", "official", "custom", "build", "latest", "nightly", "master",
	"mono", "dotnet", "net", "double", "llvm", "san", "engine", "editor", "tools", "opt", "debug", "release", "template",
	"server", "headless", "runner", "console", "bin", "real", "steam",
	"linux", "linuxbsd", "windows", "win", "macos", "osx", "universal", "arm", "amd", "aarch", "rv", "ppc",
	"exe", "app", "appimage", "sh", "cmd", "bat",
}

// majorInName gives the major version in a name such as godot3 or Godot_v4.5-stable, or 0.
func majorInName(path string) int {
	version := strings.TrimLeft(strings.TrimPrefix(disk.ProgramName(path), "godot"), "-_v")
	if !strings.HasPrefix(version, "3") && !strings.HasPrefix(version, "4") {
		return 0
	}
	return int(version[0] - '0')
}
