package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// marked tests that the report has findings on exactly those lines of the project that end in a comment with the word:
// errors for "wrong", and warnings for "doubtful".
func (s *script) marked(ts *testscript.TestScript, args []string) (bool, string) {
	unreported := map[string]bool{}
	project := os.DirFS(ts.MkAbs("."))
	ts.Check(fs.WalkDir(project, ".", func(name string, _ fs.DirEntry, err error) error {
		text, _ := fs.ReadFile(project, name) // a folder has none
		for index, line := range strings.Split(string(text), "\n") {
			if strings.HasSuffix(line, "# "+args[0]) || strings.HasSuffix(line, "; "+args[0]) {
				unreported[fmt.Sprintf("res://%s:%d", name, index+1)] = true
			}
		}
		return err
	}))
	var faults []string
	list := map[string]string{"wrong": "errors", "doubtful": "warning_messages"}[args[0]]
	for _, finding := range gjson.Get(ts.ReadFile(s.reportFile()), list).Array() {
		place := finding.Get("file").String() + ":" + finding.Get("line").String()
		if !unreported[place] {
			faults = append(faults, place+" is not marked: "+finding.Get("message").String())
		}
		delete(unreported, place)
	}
	for place := range unreported {
		faults = append(faults, place+" is not reported")
	}
	slices.Sort(faults)
	return len(faults) == 0, strings.Join(faults, "\n")
}
