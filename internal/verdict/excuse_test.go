package verdict

import (
	"testing"

	"boundrun/supervise"
)

func TestAnExcusedErrorIsStillCounted(t *testing.T) {
	before := ended(supervise.Exited, Findings{Errors: []Error{{Message: "early", Count: 3}, {Message: "real", Count: 1}}})
	before.AddError("early", "")
	facts := before

	facts.Excuse(FirstImport, func(e Error) bool { return e.Message == "early" })
	report := Conclude(facts)
	if report.Status != Failed || len(report.Errors) != 1 || report.Ignored != 4 || report.IgnoredMessages[0].Why != FirstImport {
		t.Errorf("have %+v", report)
	}

	facts.Excuse(LeftOut, func(Error) bool { return true })
	if report := Conclude(facts); report.Status != Passed || report.Ignored != 5 || len(report.IgnoredMessages) != 3 {
		t.Errorf("have %+v", report)
	}
	if report := Conclude(Facts{Required: []Facts{facts}}); report.Ignored != 5 || len(report.IgnoredMessages) != 3 {
		t.Errorf("as a step of another run: %+v", report)
	}
	if report := Conclude(before); len(report.Errors) != 3 || report.Ignored != 0 {
		t.Errorf("the earlier copy has changed: %+v", report)
	}
}
