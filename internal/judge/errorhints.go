package judge

import (
	"fmt"
	"path"
	"strings"

	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
)

const lacksCSharp = "this engine has no C#; name the engine's .NET build in GODOT_BIN"

// hintFor gives the next step for an error whose own words do not.
func (j *Judge) hintFor(e verdict.Error) string {
	says := func(phrases ...string) bool { return phrase.ContainsAny(e.Message, phrases...) }
	name := firstQuoted(e.Message)
	namesAutoload := says("declared in the current scope") && j.subject.Project.Settings["autoload/"+name] != ""
	switch {
	case j.subject.Args.CheckOnly && (says("Identifier not found") || namesAutoload):
		return "--check-only does not know the autoloads; `boundrun check` does"
	case says("not declared in the current scope", "isn't declared in the current scope",
		"Could not find type", "Could not find base class", "Unknown class", "isn't a valid type"):
		return j.unregisteredClassHint(name)
	case verdict.BlamesAnother(e):
		return j.brokenClassHint(name)
	case !j.subject.Imported && says("Unrecognized UID", "class_names have not been imported", "res://.godot/imported/", "res://.import/"):
		return "no import has passed before this run; try `boundrun import`"
	case !j.subject.Imported && j.cutsImportShort(e.Message):
		return "the editor quit before it had imported; `boundrun import` waits for it"
	case says("Cannot infer the type of", "inferred from a Variant value", "doesn't have a set type"):
		return ":= needs a value whose type is known, which one from a Dictionary or an untyped call is not; write `var x: Type = ...`"
	case says("There is already a variable named", "There is already a for loop iterator named", "already defined in the scope"):
		return "a loop variable or local cannot shadow another of the function; rename one of them"
	case says("hides a native class", "shadows a native class", "hides a built-in type"):
		return fmt.Sprintf("the engine has its own %s; give the class another name", name)
	case strings.HasSuffix(e.Function, "texture_2d_get") && strings.Contains(e.Source, "dummy"):
		return "--headless renders nothing, so no screenshot can be taken; use `boundrun --offscreen` without --headless"
	case says("inherit from SceneTree or MainLoop", "not inherit from a MainLoop"):
		return "-s needs a script that extends SceneTree; run a Node with `boundrun --autoload SCRIPT godot --headless`"
	case says("No loader found for resource", "has no resource loaders") && says(".cs ", ".cs.", `.cs"`) && j.subject.Version.LacksCSharp():
		return lacksCSharp
	case says("no main scene defined"):
		return "name a scene, or a script with -s"
	default:
		return ""
	}
}

func firstQuoted(message string) string {
	_, rest, _ := strings.Cut(message, `"`)
	name, _, _ := strings.Cut(rest, `"`)
	return name
}

func (j *Judge) unregisteredClassHint(class string) string {
	file := j.classFiles()[class]
	if strings.HasSuffix(file, ".cs") {
		return lacksCSharp
	}
	if file == "" || strings.Contains(j.subject.Project.RegisteredClasses(), `"`+file+`"`) {
		return ""
	}
	return fmt.Sprintf("no import has registered the class %s of %s; run `boundrun import` first", class, file)
}

func (j *Judge) brokenClassHint(class string) string {
	const nextStep = "`boundrun check` shows why"
	if file := j.classFiles()[class]; file != "" {
		return fmt.Sprintf(`the engine could not load "%s", which defines %s; %s`, file, class, nextStep)
	}
	return "the engine could not load a script that this one uses; " + nextStep
}

// classFiles gives the script that declares each class of the project. It has those of C# only if the engine cannot load them.
func (s Subject) classFiles() map[string]string {
	files := map[string]string{}
	if s.Project.Dir != "" {
		listing, _ := s.Project.List() // a hint may go missing
		for _, file := range listing.Files {
			if class, isCSharp := strings.CutSuffix(path.Base(file), ".cs"); isCSharp && s.Version.LacksCSharp() {
				files[class] = "res://" + file
			}
		}
		for _, class := range s.Project.Classes(listing) {
			files[class.Name] = class.Path
		}
	}
	return files
}
