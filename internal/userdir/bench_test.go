package userdir

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkLastingHome is what every plain run costs a user with 40 programs' data and 100 programs' settings.
func BenchmarkLastingHome(b *testing.B) {
	user, dir := b.TempDir(), b.TempDir()
	for variable, count := range map[string]int{"XDG_DATA_HOME": 40, "XDG_CONFIG_HOME": 100} {
		b.Setenv(variable, filepath.Join(user, variable))
		for i := range count {
			if err := os.MkdirAll(filepath.Join(user, variable, fmt.Sprint("program", i)), 0o700); err != nil {
				b.Fatal(err)
			}
		}
	}
	for b.Loop() {
		home, err := Prepare(dir, false, Need{IsEngine: true})
		if err != nil {
			b.Fatal(err)
		}
		home.HandOver()
	}
}
