// Package reportfile writes the files of --report and --junit, and never over a file that is not boundrun's own.
package reportfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/render"
	"boundrun/internal/textfile"
	"boundrun/internal/verdict"
	"boundrun/platform"
)

// Files is where a report goes. A path that is empty is not written.
type Files struct {
	json, junit string
}

// Claim checks the paths and removes earlier reports, so that a run that is killed leaves no old pass behind.
// A path that can be used is kept even if the other cannot, so that the refusal is reported there.
func Claim(jsonPath, junitPath string) (Files, error) {
	var files Files
	jsonErr := claim("--report", jsonPath)
	if jsonErr == nil {
		files.json = jsonPath
	}
	junitErr := claim("--junit", junitPath)
	if junitPath != "" && junitPath == jsonPath && !isStream(junitPath) {
		junitErr = fmt.Errorf("--report and --junit both name %s; give each a file of its own", junitPath)
	}
	if junitErr == nil {
		files.junit = junitPath
	}
	return files, cmp.Or(jsonErr, junitErr)
}

func claim(flag, path string) error {
	if path == "" || isStream(path) {
		return nil
	}
	if err := removeOldReport(path); err != nil {
		return fmt.Errorf("%s %s: %w; want a file in a folder that can be written, such as result.json", flag, path, disk.Reason(err))
	}
	return nil
}

// removeOldReport leaves a link in place, and removes the report that it leads to.
func removeOldReport(path string) error {
	target := linkTarget(path)
	switch {
	case !disk.IsDir(filepath.Dir(target)):
		return errors.New("its folder does not exist")
	case !disk.Exists(target):
		return platform.CheckWritable(filepath.Dir(target))
	}
	if err := checkReplaceable(target); err != nil {
		return err
	}
	return unlessGone(os.Remove(target))
}

// unlessGone drops the error for a file that is not there. Another run with the same path may remove it at any moment.
func unlessGone(err error) error {
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return err
}

// Wanted reports whether any report is written.
func (f Files) Wanted() bool {
	return f != Files{}
}

// Clear removes the reports that other runs have written since Claim.
func (f Files) Clear() {
	_, _ = Claim(f.json, f.junit) // Store meets the same fault, and reports it
}

// Split parts the files from the streams.
func (f Files) Split() (files, streams Files) {
	if isStream(f.json) {
		streams.json, f.json = f.json, ""
	}
	if isStream(f.junit) {
		streams.junit, f.junit = f.junit, ""
	}
	return f, streams
}

// Store writes the report, and gives it back. One that cannot be written does not pass.
func (f Files) Store(report verdict.Report) verdict.Report {
	if err := f.write(report); err != nil {
		report, _ = verdict.Amend(report, nil, err)
		_ = f.write(report) // a file that could be written must not keep the pass
	}
	return report
}

func (f Files) write(report verdict.Report) error {
	var junitErr, jsonErr error
	if f.junit != "" {
		junitErr = write(f.junit, render.JUnit(report))
	}
	if f.json != "" && (junitErr == nil || report.Status != verdict.Passed) {
		jsonErr = write(f.json, render.JSON(report))
	}
	return cmp.Or(junitErr, jsonErr)
}

func write(path string, data []byte) error {
	if isStream(path) {
		return writeStream(path, data)
	}
	target := linkTarget(path)
	if err := checkReplaceable(target); err != nil { // the run itself may have put something there
		return fmt.Errorf("cannot write %s: %w", path, disk.Reason(err))
	}
	return textfile.Replace(target, data)
}

// linkTarget follows links even to a file that does not exist yet.
func linkTarget(path string) string {
	const maxLinks = 40
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(disk.RealPath(filepath.Dir(path)), target)
		}
		path = target
	}
	return path
}

// checkReplaceable allows no file, an empty one, and an earlier report of boundrun's.
func checkReplaceable(path string) error {
	if disk.IsDir(path) {
		return errors.New("it is a folder")
	}
	file, err := os.Open(path)
	if err != nil {
		return unlessGone(err)
	}
	defer file.Close()
	const longestReport = 256 << 20
	start := make([]byte, 256)
	n, _ := file.ReadAt(start, 0)
	_, afterDeclaration, _ := strings.Cut(string(start[:n]), "?>")
	if n == 0 || strings.HasPrefix(strings.TrimSpace(afterDeclaration), `<testsuites name="boundrun"`) || isJSONReport(io.LimitReader(file, longestReport)) {
		return nil
	}
	return errors.New("it is some other file, which would be lost")
}

func isJSONReport(file io.Reader) bool {
	var report map[string]json.RawMessage
	decoder := json.NewDecoder(file)
	isWhole := decoder.Decode(&report) == nil && !decoder.More()
	return isWhole && report["schema"] != nil && report["status"] != nil && report["exit_code"] != nil && report["peak_memory_bytes"] != nil
}
