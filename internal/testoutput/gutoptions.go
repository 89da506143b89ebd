package testoutput

import (
	"encoding/json"
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/textfile"
)

// gutConfig is the part of .gutconfig.json that bears on the verdict.
type gutConfig struct {
	NoErrorTracking bool     `json:"no_error_tracking"`
	FailureTypes    []string `json:"failure_error_types"`
	Exit            bool     `json:"should_exit"`
	ExitOnSuccess   bool     `json:"should_exit_on_success"`
}

// readGutConfig gives GUT's options, from its file and then from the command line.
func readGutConfig(command Command) gutConfig {
	var config gutConfig
	file, given := command.option("-gconfig")
	if !given {
		file = "res://.gutconfig.json"
	}
	if text, err := textfile.Read(godot.FilePath(file, command.Project.Dir)); err == nil {
		_ = json.Unmarshal([]byte(text), &config) // GUT stops at a file that it cannot read
	}
	if types, given := command.option("-gfailure_error_types"); given {
		config.FailureTypes = strings.Split(types, ",")
	}
	config.NoErrorTracking = config.NoErrorTracking || slices.ContainsFunc(command.Words, func(word string) bool {
		return strings.HasPrefix(word, "-gno_error_tracking")
	})
	config.Exit = config.Exit || command.hasWord("-gexit")
	config.ExitOnSuccess = config.ExitOnSuccess || command.hasWord("-gexit_on_success")
	return config
}

// gutFailsOnErrors reports whether GUT is known to fail a test on any error that was not asserted.
// Behind a script, its options cannot be seen.
func gutFailsOnErrors(command Command) bool {
	config := readGutConfig(command)
	types := config.FailureTypes
	failsOnAll := types == nil || (slices.Contains(types, "engine") && slices.Contains(types, "push_error"))
	return command.Engine && failsOnAll && !config.NoErrorTracking
}

// gutQuits reports whether GUT was told to quit after its tests.
func gutQuits(command Command, testsFailed bool) bool {
	config := readGutConfig(command)
	return config.Exit || (config.ExitOnSuccess && !testsFailed)
}
