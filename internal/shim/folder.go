package shim

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"boundrun/internal/textfile"
	"boundrun/internal/verdict"
)

// Folder is where the engines of a script leave their logs and reports for the run around it.
// An engine's report is an empty file while it is at work. The empty Folder holds nothing.
type Folder string

// Engine is one engine in a Folder.
type Engine struct {
	reportFile string
	Began      time.Time
	Ended      time.Time // zero if it has not reported
}

const reportExtension = ".json"

// List gives the engines in the order of their starts.
func (f Folder) List() []Engine {
	entries, _ := os.ReadDir(string(f)) // it is made by the first engine
	var engines []Engine
	for _, entry := range entries {
		began, _, _ := strings.Cut(entry.Name(), "-")
		nanoseconds, nameErr := strconv.ParseInt(began, 10, 64)
		if nameErr != nil || filepath.Ext(entry.Name()) != reportExtension {
			continue
		}
		engine := Engine{reportFile: filepath.Join(string(f), entry.Name()), Began: time.Unix(0, nanoseconds)}
		if info, err := os.Stat(engine.reportFile); err == nil && info.Size() > 0 {
			engine.Ended = info.ModTime()
		}
		engines = append(engines, engine)
	}
	return engines
}

// AnyAtWork reports whether an engine has begun and not reported.
func (f Folder) AnyAtWork() bool {
	return slices.ContainsFunc(f.List(), func(e Engine) bool { return e.Ended.IsZero() })
}

// add enters this process as an engine that is at work.
func (f Folder) add() (Engine, error) {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return Engine{}, err
	}
	name := fmt.Sprintf("%d-%d%s", time.Now().UnixNano(), os.Getpid(), reportExtension)
	engine := Engine{reportFile: filepath.Join(string(f), name)}
	return engine, os.WriteFile(engine.reportFile, nil, 0o600)
}

// Log is the engine's saved output.
func (e Engine) Log() string {
	return strings.TrimSuffix(e.reportFile, reportExtension) + ".log"
}

// Report fails for an engine that was killed before it could report.
func (e Engine) Report() (verdict.Report, error) {
	var report verdict.Report
	text, err := os.ReadFile(e.reportFile)
	if err != nil {
		return report, err
	}
	err = json.Unmarshal(text, &report)
	return report, err
}

func (e Engine) post(report verdict.Report) error {
	text, err := json.Marshal(report)
	if err != nil {
		return err
	}
	return textfile.Replace(e.reportFile, text)
}
