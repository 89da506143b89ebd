package pack

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const content = "settings"

func encode(values ...any) []byte {
	var data []byte
	for _, value := range values {
		data, _ = binary.Append(data, binary.LittleEndian, value)
	}
	return data
}

// pck gives a pack of project.binary alone, to lie at an offset in its file.
func pck(version, flags uint32, offset int) []byte {
	name := []byte("res://project.binary\x00\x00\x00\x00")
	start := encode(uint32(magic), version, [3]uint32{})
	list := func(fileAt int) []byte {
		return encode(uint32(1), uint32(len(name)), name, int64(fileAt), int64(len(content)), [checksumBytes]byte{})
	}
	switch version {
	case 1:
		size := len(start) + reservedBytes + len(list(0))
		return encode(start, [reservedBytes]byte{}, list(offset+size), []byte(content))
	case 2:
		size := len(start) + 12 + reservedBytes + len(list(0)) + 4
		return encode(start, flags, int64(offset+size), [reservedBytes]byte{}, list(0), uint32(0), []byte(content))
	default:
		size := len(start) + 20
		return encode(start, flags, int64(size), int64(size+len(content)), []byte(content), list(0), uint32(0))
	}
}

func program(version uint32) []byte {
	const code = "a program"
	inner := pck(version, 0, len(code))
	return encode([]byte(code), inner, int64(len(inner)), uint32(magic))
}

func zipped(name string, data []byte) []byte {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	file, _ := archive.Create(name)
	_, _ = file.Write(data)
	_ = archive.Close()
	return buffer.Bytes()
}

func TestFind(t *testing.T) {
	type files map[string][]byte
	whole := pck(2, 0, 0)
	for name, c := range map[string]struct {
		exported string
		files    files
		want     error
	}{
		"Godot 3":             {"a.pck", files{"a.pck": pck(1, 0, 0)}, nil},
		"Godot 4.4":           {"a.pck", files{"a.pck": whole}, nil},
		"Godot 4.5":           {"a.pck", files{"a.pck": pck(3, 0, 0)}, nil},
		"embedded, Godot 3":   {"a.exe", files{"a.exe": program(1)}, nil},
		"embedded, Godot 4.4": {"a.exe", files{"a.exe": program(2)}, nil},
		"embedded, Godot 4.5": {"a.exe", files{"a.exe": program(3)}, nil},
		"beside a page":       {"a.html", files{"a.html": []byte("page"), "a.pck": whole}, nil},
		"in an application":   {"a.app", files{"a.app/Contents/Resources/a.pck": whole}, nil},
		"a zip":               {"a.ZIP", files{"a.ZIP": zipped(settingsFile, []byte(content))}, nil},
		"in a zip":            {"a.zip", files{"a.zip": zipped("A.app/Contents/Resources/A.pck", whole)}, nil},
		"left from before":    {"old.exe", files{"old.exe": []byte("app"), "old.pck": whole}, ErrNoPack},
		"junk":                {"a.zip", files{"a.zip": []byte("junk")}, ErrNoPack},
		"a later format":      {"a.pck", files{"a.pck": pck(5, 0, 0)}, ErrNoPack},
		"encrypted":           {"a.pck", files{"a.pck": pck(2, directoryEncrypted, 0)}, ErrEncrypted},
		"without its end":     {"a.pck", files{"a.pck": whole[:len(whole)-1]}, ErrCutShort},
		"without its list":    {"a.pck", files{"a.pck": whole[:40]}, ErrCutShort},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for file, data := range c.files {
				path := filepath.Join(dir, file)
				if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
					t.Fatal(err)
				}
			}
			_ = os.Chtimes(filepath.Join(dir, "old.pck"), time.Time{}, time.Now().Add(-2*time.Hour))
			p, err := Find(filepath.Join(dir, c.exported), time.Now().Add(-time.Hour), filepath.Join(dir, "scratch"))
			if !errors.Is(err, c.want) {
				t.Fatalf("have %v, want %v", err, c.want)
			}
			if err != nil {
				return
			}
			defer p.Close()
			var text strings.Builder
			if err := p.Copy(&text, settingsFile, 100); err != nil || text.String() != content {
				t.Errorf("it holds %q (%v)", text.String(), err)
			}
		})
	}
}
