// Package article takes the GDScript blocks out of Markdown files, so that they can be checked as a project.
package article

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/gdscript"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
)

// IsMarkdown goes by the name of a file.
func IsMarkdown(file string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(filepath.Ext(file)))
}

// script is a block of an article that can be compiled.
type script struct {
	block
	article string // as it was named
	class   string
	file    string // in a throw-away project
}

// Set is the blocks of all the Markdown files of a check.
type Set struct {
	count    int
	scripts  []*script
	evidence verdict.Evidence
}

// Add takes the blocks of one more article.
func (a *Set) Add(article, markdown string) {
	a.count++
	for _, b := range fencedBlocks(markdown) {
		place := fmt.Sprintf("%s:%d", article, b.line)
		header := gdscript.ReadHeader(b.unindented())
		if why := whySkipped(b, header != gdscript.Header{}); why != "" {
			a.evidence.Skipped = append(a.evidence.Skipped, verdict.Skip{Path: place, Why: why})
			continue
		}
		a.scripts = append(a.scripts, &script{block: b, article: article, class: header.Name, file: fmt.Sprintf("block_%04d.gd", len(a.scripts)+1)})
		sum := fmt.Sprintf("%x", sha256.Sum256([]byte(b.code)))
		a.evidence.Scripts = append(a.evidence.Scripts, verdict.File{Path: place, SHA256: sum, Bytes: int64(len(b.code)), Use: verdict.Compiled})
	}
}

func whySkipped(b block, standsAlone bool) string {
	switch {
	case len(b.info) == 0:
		return "its fence names no language"
	case b.info[0] != "gdscript" && b.info[0] != "gd":
		return "its language is " + phrase.Clip(b.info[0], 40) + ", not GDScript"
	case slices.Contains(b.info, "no-check"):
		return "its fence says no-check"
	case !standsAlone:
		return "it is a fragment, with no extends or class_name line"
	default:
		return ""
	}
}

// Describe adds to the facts what was checked, and what was not.
func (a *Set) Describe(facts *verdict.Facts) {
	facts.Detail += phrase.Count(len(a.scripts), "script") + " in " + phrase.Count(a.count, "article")
	facts.Evidence = a.evidence
	if len(facts.Parts) == 0 {
		facts.AddError("there was nothing to check", "a block is checked if it is fenced as gdscript, and has an extends or class_name line")
		return
	}
	facts.Log = facts.Parts[0].Log
	if skipped := len(a.evidence.Skipped); skipped > 0 {
		facts.AddNotes(fmt.Sprintf("not checked: %s (fragments, other languages and no-check)", phrase.Count(skipped, "other block")))
	}
}

// Batch is the scripts that one throw-away project compiles, and the classes that it holds for them.
type Batch struct {
	scripts []*script
	classes map[string]*script
}

// Batches gives one batch, unless a class is declared more than once, as in a tutorial that builds it up step by step.
func (a *Set) Batches() []*Batch {
	var batches []*Batch
	for _, s := range a.scripts {
		classes := a.classesSeenBy(s)
		at := slices.IndexFunc(batches, func(b *Batch) bool { return maps.Equal(b.classes, classes) })
		if at < 0 {
			at = len(batches)
			batches = append(batches, &Batch{classes: classes})
		}
		batches[at].scripts = append(batches[at].scripts, s)
	}
	return batches
}

// classesSeenBy chooses for each class the declaration that a reader has in mind: the last one so far in the same
// article, or else the next one there, or else the last one in another article.
func (a *Set) classesSeenBy(user *script) map[string]*script {
	classes := map[string]*script{}
	for _, s := range a.scripts {
		known := classes[s.class]
		knownHere := known != nil && known.article == user.article
		wasRead := s.article == user.article && s.line <= user.line
		if s.class != "" && (wasRead || !knownHere) {
			classes[s.class] = s
		}
	}
	return classes
}
