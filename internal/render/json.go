// Package render gives a report as a summary, JSON, JUnit XML or annotations. It only reads the report.
package render

import (
	"bytes"
	"encoding/json"

	"boundrun/internal/verdict"
)

// JSON gives the report as it is stored.
func JSON(report verdict.Report) []byte {
	text, _ := json.MarshalIndent(report, "", "  ") // a Report holds nothing that can fail
	// "errors" is a list even where there are none. No text can hold these bytes, since its quotes are escaped.
	return append(bytes.ReplaceAll(text, []byte(`"errors": null`), []byte(`"errors": []`)), '\n')
}
