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
	config.NoErrorTracking = config.NoErrorTracking || strings.Contains(strings.Join(command.Words, " "), "-gno_error_tracking")
	config.Exit = config.Exit || command.hasWord("-gexit")
	config.ExitOnSuccess = config.ExitOnSuccess || command.hasWord("-gexit_on_success")
	return config
}

// failsOnErrors reports whether GUT fails a test on any error that was not asserted.
func (c gutConfig) failsOnErrors() bool {
	failsOnAll := c.FailureTypes == nil || (slices.Contains(c.FailureTypes, "engine") && slices.Contains(c.FailureTypes, "push_error"))
	return failsOnAll && !c.NoErrorTracking
}

// quits reports whether GUT was told to quit after its tests.
func (c gutConfig) quits(testsFailed bool) bool {
	return c.Exit || (c.ExitOnSuccess && !testsFailed)
}
