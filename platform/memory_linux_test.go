package platform

import (
	"os"
	"testing"
	"testing/fstest"
)

func TestContainerLimits(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  Memory
	}{
		"none": {map[string]string{"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "max\n"}, Memory{8192000, 4096000}},
		"v2, on a parent, with cache": {map[string]string{
			"proc/self/cgroup": "0::/a/b\n", "sys/fs/cgroup/a/b/memory.max": "max\n", "sys/fs/cgroup/a/memory.max": "1000\n",
			"sys/fs/cgroup/a/memory.current": "900\n", "sys/fs/cgroup/a/memory.stat": "anon 500\ninactive_file 300\nactive_file 100\n",
		}, Memory{1000, 500}},
		"v1, under the host's path": {map[string]string{
			"proc/self/cgroup": "4:memory:/docker/abc\n0::/\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "2000\n",
			"sys/fs/cgroup/memory/memory.usage_in_bytes": "1500\n", "sys/fs/cgroup/memory/memory.stat": "inactive_file 1\ntotal_inactive_file 200\n",
		}, Memory{2000, 700}},
	} {
		files := fstest.MapFS{}
		for path, text := range c.files {
			files[path] = &fstest.MapFile{Data: []byte(text)}
		}
		root := t.TempDir()
		if err := os.CopyFS(root, files); err != nil {
			t.Fatal(err)
		}
		if have, err := measureMemory("MemTotal: 8000 kB\nMemFree: 1 kB\nMemAvailable: 4000 kB\n", memoryCgroups(root)); have != c.want || err != nil {
			t.Errorf("%s: have %v, %v; want %v", name, have, err, c.want)
		}
	}
	if _, err := measureMemory("", nil); err == nil {
		t.Error("a missing /proc/meminfo was measured")
	}
}
