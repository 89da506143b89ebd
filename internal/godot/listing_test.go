package godot

import "testing"

func TestNamesAreComposedOnlyOnMacOS(t *testing.T) {
	const decomposed = "cafe\u0301.png"
	if nameInEngine("darwin", decomposed) != "caf\u00e9.png" || nameInEngine("linux", decomposed) != decomposed {
		t.Error("a name is not as the engine has it")
	}
}
