package check

import (
	"encoding/json"
	"slices"

	"boundrun/internal/godot"
)

// The engine takes most of a start to list its classes, so the list is kept, unless the project has extensions that add to it.

func (in *inspection) classesTopic() (topic string, isKept bool) {
	hasExtensions := slices.ContainsFunc(in.files, func(file string) bool { return extension(file) == ".gdextension" })
	return "-classes-2-" + in.version.Text, in.version.Known() && !hasExtensions // the number is that of the format
}

func (in *inspection) recallClasses(memo godot.VersionMemo) bool {
	topic, isKept := in.classesTopic()
	text, found := memo.Read(topic)
	return isKept && found && json.Unmarshal([]byte(text), &in.answer.Classes) == nil
}

func (in *inspection) rememberClasses(memo godot.VersionMemo, answerDir string) {
	var written struct{ Classes json.RawMessage }
	if topic, isKept := in.classesTopic(); isKept && in.task.Classes && godot.ReadAnswer(answerDir, &written) == nil {
		memo.Write(topic, string(written.Classes))
	}
}
