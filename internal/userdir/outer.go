package userdir

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"boundrun/internal/disk"
)

const outerVariable = "BOUNDRUN_HOME"

// Outer is what a run tells the runs that its programs start.
type Outer struct {
	Dir          string      `json:"dir"` // of its home
	IsThrownAway bool        `json:"is_thrown_away"`
	Real         environment `json:"real"` // as the outermost run found it
}

// OuterRun gives what the run around this one has passed on. Without one, Dir is empty.
func OuterRun() Outer {
	var outer Outer
	if json.Unmarshal([]byte(os.Getenv(outerVariable)), &outer) != nil {
		outer.Real = currentEnvironment(nil)
	}
	return outer
}

func (o Outer) entry() string {
	encoded, _ := json.Marshal(o) // these are plain values
	return outerVariable + "=" + string(encoded)
}

// LeaveOuterHome sets back the variables that the run around this one has pointed at its mirrors.
// What then differs from Real is the choice of the user's script.
func LeaveOuterHome() {
	outer := OuterRun()
	for _, r := range outer.Real.roots() {
		if outer.Dir == "" || !disk.SameFile(os.Getenv(r.variable), filepath.Join(outer.Dir, r.inHome)) {
			continue
		}
		_ = os.Unsetenv(r.variable)
		if value := outer.Real[r.variable]; value != "" {
			_ = os.Setenv(r.variable, value)
		}
	}
}

// currentEnvironment gives the variables that place the roots, as a program behind the prefix gets them.
func currentEnvironment(prefix []string) environment {
	env := environment{}
	for _, variable := range []string{"HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "APPDATA", "LOCALAPPDATA"} {
		env[variable] = os.Getenv(variable)
	}
	for _, word := range prefix {
		if variable, value, assigns := strings.Cut(word, "="); assigns {
			env[variable] = value
		}
	}
	return env
}
