package godot

import (
	"bytes"
	"path/filepath"
	"strings"

	"boundrun/internal/disk"
)

// IsFlatpak reports whether an engine runs in a Flatpak sandbox. It may be the application's id,
// Flatpak's launcher or a link to that, or a short script of the user's that calls `flatpak run`.
func IsFlatpak(engine string) bool {
	if isFlatpakEngine(engine) || isFlatpakEngine(filepath.Base(disk.RealPath(engine))) {
		return true
	}
	const shortScript = 512 // a longer one may have Flatpak only as its last resort
	start := disk.ReadStart(engine, shortScript)
	return len(start) < shortScript && bytes.Contains(start, []byte("flatpak run"))
}

func isFlatpakEngine(appID string) bool {
	appID = strings.TrimPrefix(strings.ToLower(appID), "app/")
	return strings.HasPrefix(appID, "org.godotengine.godot") || strings.HasPrefix(appID, "org.redotengine.redot")
}
