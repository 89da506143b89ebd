package verdict

import (
	"slices"
	"strings"

	"boundrun/internal/phrase"
)

// UnfinishedTests ends the message on a test framework that did not sum up.
const UnfinishedTests = " printed no summary, so its tests did not finish"

// causesFirst marks the errors that only follow from others, and moves them to the end.
// Before them come those whose cause lies in another script.
func causesFirst(errors []Error) []Error {
	anyCompileError := slices.ContainsFunc(errors, func(e Error) bool { return IsCompileError(e) && !isDerivative(e) })
	var causes, blamingAnother, consequences []Error
	for i, e := range errors {
		e.Consequence = e.Consequence || follows(e, errors[:i], errors[i+1:], anyCompileError)
		switch {
		case e.Consequence:
			consequences = append(consequences, e)
		case BlamesAnother(e):
			blamingAnother = append(blamingAnother, e)
		default:
			causes = append(causes, e)
		}
	}
	sorted := slices.Concat(causes, blamingAnother, consequences)
	if len(sorted) > 0 { // if all follow from each other, the first stands for the cause
		sorted[0].Consequence = false
	}
	return sorted
}

// follows reports whether e is only a consequence of one of the errors before or after it.
func follows(e Error, before, after []Error, anyCompileError bool) bool {
	anyOther := func(fits func(Error) bool) bool {
		return slices.ContainsFunc(before, fits) || slices.ContainsFunc(after, fits)
	}
	switch {
	case sumsUpEarlierErrors(e):
		return len(before) > 0
	case isBareCondition(e) && e.File == "":
		return anyOther(func(other Error) bool { return !isBareCondition(other) })
	case strings.Contains(e.Message, failedDependency):
		return anyCompileError
	case lacksType(e):
		return slices.ContainsFunc(before, func(other Error) bool { return other.File == e.File && IsCompileError(other) && !lacksType(other) })
	case isDerivative(e): // it follows if an error is known in the file that it blames
		blamed := resourceIn(e.Message + " " + e.Hint)
		isInBlamed := func(other Error) bool { return other.File == blamed }
		blamesSame := func(other Error) bool { return resourceIn(other.Message) == blamed }
		return blamed != "" && (anyOther(isInBlamed) || slices.ContainsFunc(before, blamesSame))
	case e.File == "" && strings.Contains(e.Message, "Exception: "): // Mono prints one with its stack, and the engine again without
		return anyOther(func(other Error) bool { return other.Message == e.Message && other.File != "" })
	default:
		return false
	}
}

const failedDependency = "Failed to compile depended scripts"

func sumsUpEarlierErrors(e Error) bool {
	return strings.HasSuffix(e.Message, UnfinishedTests) || strings.HasPrefix(e.Message, "Shader compilation failed") ||
		phrase.ContainsAny(e.Message, " failed: Unexpected Errors", " failed: Godot Runtime Error")
}

// isBareCondition recognises the engine's checks that have no message of their own.
func isBareCondition(e Error) bool {
	return phrase.HasAnyPrefix(e.Message, "Method failed", "Method/function failed", `Condition "`)
}

func lacksType(e Error) bool {
	return phrase.ContainsAny(e.Message, "Cannot infer the type of", "doesn't have a set type")
}

// IsCompileError reports whether a GDScript file did not compile.
func IsCompileError(e Error) bool {
	return phrase.HasAnyPrefix(e.Message, "Parse Error: ", "Compile Error: ")
}

// isDerivative recognises errors that say that something else failed, and not why.
func isDerivative(e Error) bool {
	saysWhatFailed := phrase.HasAnyPrefix(e.Message,
		"Failed to load script", "Failed to load resource", "Failed loading resource", "Failed loading scene", "Can't load script", "Cannot load source code",
		"Failed to instantiate an autoload", "Failed to create an autoload", "Can't autoload", "Error importing", "cannot load ")
	return saysWhatFailed || BlamesAnother(e) || phrase.ContainsAny(e.Message, failedDependency, "GUT: Ignoring script")
}

// BlamesAnother recognises a compile error whose cause lies in a script that this one uses.
func BlamesAnother(e Error) bool {
	return IsCompileError(e) && phrase.ContainsAny(e.Message,
		"Could not resolve class", "Could not resolve super class", "Could not parse global class", "Could not resolve script",
		"Could not preload resource script", "Could not resolve external class member", "Could not parse singleton",
		"couldn't be fully loaded", "Couldn't fully load", "Couldn't fully preload", "Script isn't fully loaded", "Couldn't load the base class")
}

// resourceIn gives the first res:// path in a message.
func resourceIn(message string) string {
	before, rest, found := strings.Cut(message, "res://")
	if !found {
		return ""
	}
	ends := " ,\n"
	if strings.HasSuffix(before, `"`) || strings.HasSuffix(before, "'") {
		ends = before[len(before)-1:]
	}
	return "res://" + strings.TrimRight(rest[:strings.IndexAny(rest+ends, ends)], ".")
}
