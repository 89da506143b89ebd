package article

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/verdict"
)

// InArticles rewrites a report so that nothing in it speaks of the throw-away project.
func (b *Batch) InArticles(report verdict.Report) verdict.Report {
	report.Project = ""
	report.Scripts = nil
	report.Notes = slices.DeleteFunc(report.Notes, func(note string) bool { return !strings.HasPrefix(note, "not checked: ") })
	b.relocate(report.Errors, report.WarningMessages, report.IgnoredMessages)
	return report
}

func (b *Batch) all() []*script {
	return slices.AppendSeq(slices.Clone(b.scripts), maps.Values(b.classes))
}

// WriteProject makes the project for the same engine as the one around the articles, if there is one. It gives the files to check.
func (b *Batch) WriteProject(dir, around string) (files []string, err error) {
	settings := "[application]\n\nconfig/name=\"article\"\n"
	project, _ := godot.OpenProject(around) // one that cannot be read prefers no version
	if major := project.Major(); major != 0 {
		settings = fmt.Sprintf("config_version=%d\n\n%s", major+1, settings)
	}
	for _, s := range b.all() {
		if err := os.WriteFile(filepath.Join(dir, s.file), []byte(s.unindented()), 0o600); err != nil {
			return nil, err
		}
	}
	for _, s := range b.scripts {
		files = append(files, s.file)
	}
	return files, os.WriteFile(filepath.Join(dir, godot.ProjectFile), []byte(settings), 0o600)
}

func (b *Batch) relocate(lists ...[]verdict.Error) {
	byPath := map[string]*script{}
	var names []string
	for _, s := range b.all() {
		byPath["res://"+s.file] = s
		names = append(names, "res://"+s.file, fmt.Sprintf("%s:%d", s.article, s.line))
	}
	rename := strings.NewReplacer(names...)
	for _, list := range lists {
		for i := range list {
			e := &list[i]
			e.Message = rename.Replace(e.Message)
			if s := byPath[e.File]; s != nil {
				e.File = s.article
				e.Line += s.line
			}
		}
	}
}
