//go:build unix

package reportfile

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"boundrun/internal/disk"
)

// The moment is too short for real processes to meet in it reliably.
func TestRunsMayClaimOneReportAtOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "result.json")
	for round := 0; round < 3000 && !t.Failed(); round++ {
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		var runs sync.WaitGroup
		for range 4 {
			runs.Go(func() {
				if _, err := Claim(path, ""); err != nil {
					t.Error(err)
				}
			})
		}
		runs.Wait()
		if disk.Exists(path) {
			t.Error("the old report is still there")
		}
	}
}
