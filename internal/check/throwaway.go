package check

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/audit"
	"boundrun/internal/config"
	"boundrun/internal/godot"
	"boundrun/internal/run"
	"boundrun/internal/verdict"
)

// check compiles a batch in a throw-away project, and gives the findings the places that they have in the articles.
func (b *batch) check(ctx context.Context, runner *run.Runner, request run.Request) verdict.Report {
	dir, err := os.MkdirTemp("", "boundrun-article-")
	if err == nil {
		defer func() { _ = os.RemoveAll(dir) }() // what stays is in the system's temporary folder
		err = b.writeProject(dir, request.ProjectDir())
	}
	if err != nil {
		return request.Refuse(ctx, fmt.Errorf("cannot make a throw-away project: %w", err))
	}
	request.Settings = append(request.Settings.Without("project"), config.Setting{Name: "project", Value: dir, Origin: config.FromFlag})
	files := audit.Request{Excerpts: true}
	for _, s := range b.scripts {
		files.Named = append(files.Named, s.file)
	}
	defer runner.Release() // its lock lies in the folder
	return b.inArticles(importAndLoad(ctx, runner, request, files))
}

// inArticles rewrites a report so that nothing in it speaks of the throw-away project.
func (b *batch) inArticles(report verdict.Report) verdict.Report {
	report.Project = ""
	report.Scripts = nil
	report.Notes = slices.DeleteFunc(report.Notes, func(note string) bool { return !strings.HasPrefix(note, "not checked: ") })
	b.relocate(report.Errors, report.WarningMessages, report.IgnoredMessages)
	return report
}

func (b *batch) all() []*script {
	return slices.AppendSeq(slices.Clone(b.scripts), maps.Values(b.classes))
}

// writeProject makes the project for the same engine as the one around the articles, if there is one.
func (b *batch) writeProject(dir, around string) error {
	settings := "[application]\n\nconfig/name=\"article\"\n"
	project, _ := godot.OpenProject(around) // one that cannot be read prefers no version
	if major := project.Major(); major != 0 {
		settings = fmt.Sprintf("config_version=%d\n\n%s", major+1, settings)
	}
	for _, s := range b.all() {
		if err := os.WriteFile(filepath.Join(dir, s.file), []byte(s.unindented()), 0o600); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, godot.ProjectFile), []byte(settings), 0o600)
}

func (b *batch) relocate(lists ...[]verdict.Error) {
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
