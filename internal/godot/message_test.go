package godot

import (
	"strings"
	"testing"
)

func FuzzRecords(f *testing.F) {
	f.Add("USER SCRIPT ERROR: a\nb\n   at: f (res://a.gd:1) - c\n   [0] g (x (1).cs:2)\n   at A.B() in C.cs:line 3\nWARNING: f: d\n At: x:1.\n")
	f.Add("Unhandled Exception:\nA.B: c\n  at A.B () [0x1] in C.cs:3 \nERROR: 'A.B: c'\nWARNING: d\n   at: (:0)\n     at: e (f:1)\n")
	f.Fuzz(func(t *testing.T, text string) {
		parser := Parser{Receive: func(record Record) bool {
			record.Origin()
			record.FromDebugger()
			if len(record.Message) > maxMessage+1 || len(record.Backtrace) > maxFrames {
				t.Fatalf("a record is not bounded: %+v", record)
			}
			return record.Located
		}}
		for line := range strings.SplitSeq(text, "\n") {
			parser.Line(line)
		}
		parser.End()
	})
}
