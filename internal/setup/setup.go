// Package setup is `boundrun init`: it gives a project its gates, the agents' instructions and the hook.
package setup

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/config"
	"boundrun/internal/disk"
	"boundrun/internal/phrase"
)

// Change is what Init did to one file.
type Change struct {
	Path    string
	Action  string // "created" or "updated", or empty if the file is as it was
	Detail  string // what was added
	Warning string // what may be missing from that
	Err     error  // why the file was left alone
}

// Init sets a project up for boundrun and for coding agents, and registers the hook with the agents named in hooks.
// dir is the absolute working directory, and project may be empty. One file's fault does not stop the others.
func Init(dir, project string, hooks []string) ([]Change, error) {
	names := AgentNames()
	for _, name := range hooks {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("--hook %q: did you mean %s? Want one of %s", name, phrase.Nearest(name, names), strings.Join(names, ", "))
		}
	}
	w, err := openWorkspace(dir, project)
	if err != nil {
		return nil, err
	}

	changes := []Change{
		w.createConfig(),
		w.edit(gitignoreFile, w.addIgnoreRules),
		w.edit(instructionsFile, addInstructions),
	}
	for _, a := range agents() {
		getsHook := slices.Contains(hooks, a.name)
		if w.needsInclude(a, getsHook) {
			changes = append(changes, w.edit(a.notesFile, a.includeInstructions))
		}
		if getsHook {
			changes = append(changes, w.edit(a.settingsFile, a.registerHook))
		}
	}
	return changes, nil
}

// createConfig adds no second file to one that already applies, which it would hide.
func (w workspace) createConfig() Change {
	path := filepath.Join(w.dir, config.FileName)
	existing, err := config.Find(w.project.Dir)
	if err != nil || existing.Path != "" || hasEntry(path) { // which Find misses if the project is a repository of its own
		return Change{Path: cmp.Or(existing.Path, path), Err: err}
	}
	listing, err := w.project.List()
	if err != nil {
		return Change{Path: path, Err: err}
	}
	text := configHeader
	if w.project.Dir != w.dir {
		text += "\nproject = " + tomlString(w.relative(w.project.Dir)) + "\n"
	}
	gates := Gates(w.project, listing, w.dir)
	var names, warnings []string
	for _, g := range gates {
		if len(g.Run) > 0 {
			names = append(names, g.Name)
		} else {
			warnings = append(warnings, g.SayMissing(g.Files))
		}
	}
	if len(listing.Unreadable) > 0 {
		warnings = append(warnings, fmt.Sprintf("skipped %s that cannot be read, such as %s", phrase.Count(len(listing.Unreadable), "folder"), listing.Unreadable[0]))
	}
	change := w.edit(config.FileName, func(string) (string, string, error) {
		return text + ConfigText(gates), "gates: " + strings.Join(names, ", "), nil
	})
	change.Warning = strings.Join(warnings, "; ")
	return change
}

// textEdit gives a file's text with something inserted, or as it was, and says what it is that it inserts.
type textEdit func(text string) (edited, detail string, err error)

// edit writes a file only if its text changes.
func (w workspace) edit(name string, insert textEdit) Change {
	path := filepath.Join(w.dir, name)
	file, err := w.read(path)
	if err != nil {
		return Change{Path: path, Err: err}
	}
	text, detail, err := insert(file.text)
	if err != nil || text == file.text {
		return Change{Path: path, Err: err}
	}
	if err := w.save(file, text); err != nil {
		return Change{Path: path, Err: fmt.Errorf("cannot write it: %w", disk.Reason(err))}
	}
	if file.info == nil {
		return Change{Path: path, Action: "created", Detail: detail}
	}
	return Change{Path: path, Action: "updated", Detail: detail}
}
