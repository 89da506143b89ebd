// Package check finds what would break when a game runs, without running it. It carries out `boundrun check`, and
// inspects what an export wrote. Start reading at inspect.
//
// A script from the folder helper has the engine load files, and describes what it loaded and which names the engine
// has. The engine's own errors are judged as those of any run. All other conclusions are drawn here.
package check

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/check/article"
	"boundrun/internal/config"
	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/run"
	"boundrun/internal/textfile"
	"boundrun/internal/verdict"
)

// Run checks the files that the request names, or the whole project.
func Run(ctx context.Context, runner *run.Runner, request run.Request) verdict.Report {
	if request.Err != nil {
		return request.Refuse(ctx, request.Err)
	}
	found, paths, err := readArticles(request)
	if err != nil {
		return request.Refuse(ctx, err)
	}
	if len(paths) == len(request.Words) {
		return checkProject(ctx, runner, request, paths)
	}

	facts := verdict.Facts{Command: slices.Concat([]string{"boundrun", "check"}, request.Words), Detail: "checked "}
	if len(paths) > 0 {
		facts.Parts = append(facts.Parts, checkProject(ctx, runner, request.AsPart(), paths))
		facts.Detail = facts.Parts[0].Detail + ", and "
	}
	for _, b := range found.Batches() {
		if !slices.ContainsFunc(facts.Parts, wasCutShort) {
			facts.Parts = append(facts.Parts, checkBatch(ctx, runner, request.AsPart(), b))
		}
	}
	found.Describe(&facts)
	return request.Conclude(ctx, facts)
}

func wasCutShort(part verdict.Report) bool {
	return part.Status != verdict.Passed && part.Status != verdict.Failed
}

// readArticles reads the Markdown files among the arguments, and gives the other arguments back.
func readArticles(request run.Request) (found article.Set, paths []string, err error) {
	for index, word := range request.Words {
		file := fileNamed(word, request.Dir, request.ProjectDir())
		if !article.IsMarkdown(word) || disk.IsDir(file) {
			paths = append(paths, word)
			continue
		}
		markdown, err := textfile.Read(file)
		if err != nil {
			return found, nil, fmt.Errorf("cannot read the article %s: %w", word, disk.Reason(err))
		}
		if slices.Index(request.Words, word) == index {
			found.Add(word, markdown)
		}
	}
	return found, paths, nil
}

func checkProject(ctx context.Context, runner *run.Runner, request run.Request, paths []string) verdict.Report {
	request.Words = paths
	var files choice
	if project := request.ProjectDir(); project != "" {
		files.named, request.Err = namedPaths(paths, request.Dir, project)
	}
	return importAndLoad(ctx, runner, request, files)
}

// checkBatch compiles blocks of articles in a throw-away project.
func checkBatch(ctx context.Context, runner *run.Runner, request run.Request, batch *article.Batch) verdict.Report {
	files := choice{areExcerpts: true}
	dir, err := os.MkdirTemp("", "boundrun-article-")
	if err == nil {
		defer func() { _ = os.RemoveAll(dir) }() // what stays is in the system's temporary folder
		files.named, err = batch.WriteProject(dir, request.ProjectDir())
	}
	if err != nil {
		return request.Refuse(ctx, fmt.Errorf("cannot make a throw-away project: %w", err))
	}
	request.Settings = append(request.Settings.Without("project"), config.Setting{Name: "project", Value: dir, Origin: config.FromFlag})
	defer runner.Release() // its lock lies in the folder
	defer func(listener run.Listener) { runner.Listener = listener }(runner.Listener)
	runner.Listener = silent{}
	return batch.InArticles(importAndLoad(ctx, runner, request, files))
}

// silent keeps quiet about the import of a throw-away project, whose files mean nothing to the user.
type silent struct{}

func (silent) Importing(string) {}

// namedPaths turns the arguments of a check into paths in the project, where "." is all of it.
func namedPaths(words []string, dir, project string) ([]string, error) {
	var named []string
	for _, word := range words {
		file := fileNamed(word, dir, project)
		inside, ok := disk.Inside(project, file)
		if !ok {
			inside, ok = disk.Inside(disk.RealPath(project), disk.RealPath(file))
		}
		if !ok || !disk.Exists(file) {
			return nil, fmt.Errorf("%s is no file or folder of the project %s; want one such as scripts or res://player.gd", word, project)
		}
		named = append(named, filepath.ToSlash(inside))
	}
	return named, nil
}

// fileNamed looks in the working directory, and then in the project.
func fileNamed(word, dir, project string) string {
	file := godot.FilePath(word, dir)
	if project != "" && (!disk.Exists(file) || strings.HasPrefix(word, "res://")) {
		return godot.FilePath(word, project)
	}
	return file
}
