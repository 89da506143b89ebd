package godot

import (
	"fmt"
	"path/filepath"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/phrase"
	"boundrun/internal/textfile"
)

// consoleTwin prefers the console program beside a Windows engine: before 4.3 only that one writes to pipes.
func consoleTwin(path string) string {
	stem, isExe := strings.CutSuffix(path, ".exe")
	for _, ending := range []string{"_console.exe", ".console.exe"} {
		if isExe && disk.IsFile(stem+ending) {
			return stem + ending
		}
	}
	return path
}

// dropsArguments recognises a batch file that does not pass its arguments on, such as the _console.cmd of Godot 3.
func dropsArguments(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	isBatch := extension == ".cmd" || extension == ".bat"
	return isBatch && !phrase.ContainsAny(string(disk.ReadStart(path, 64<<10)), "%*", "%1", "%~1")
}

// behindScoopShim gives the engine that a shim of Scoop's starts, beside which its console twin lies, or else path.
func behindScoopShim(path string) string {
	settings, _ := textfile.Read(strings.TrimSuffix(path, ".exe") + ".shim")
	if target := strings.Trim(strings.TrimPrefix(strings.TrimSpace(settings), "path = "), `"`); filepath.IsAbs(target) && disk.IsFile(target) {
		return filepath.Clean(target)
	}
	return path
}

// ArgumentTakingProgram gives an engine's program itself or, for a batch file that drops its arguments, the program beside it.
func ArgumentTakingProgram(path string) (string, error) {
	if !dropsArguments(path) {
		return behindScoopShim(path), nil
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(path, filepath.Ext(path)), "_console")
	if disk.IsFile(stem + ".exe") {
		return stem + ".exe", nil
	}
	return "", fmt.Errorf("%s does not pass its arguments on; name the engine's .exe, or add %%* to its line", path)
}
