package pack

import (
	"bufio"
	"encoding/binary"
	"io"
	"slices"
	"strings"
)

// The format is that of core/io/file_access_pack.cpp. Its version is 1 in Godot 3, 2 up to 4.4, and then 3 or 4.
const (
	magic = 0x43504447 // "GDPC"

	directoryEncrypted = 1 << 0
	offsetsRelative    = 1 << 1
	fileEncrypted      = 1 << 0

	reservedBytes = 64
	checksumBytes = 16
	trailerBytes  = 12 // after a pack within a program: its size, and the magic again

	maxNameBytes = 1 << 16
	maxFiles     = 10_000_000
)

// pckHeader has the fields of the last version. Version 1 ends before Flags, and version 2 before ListAt.
type pckHeader struct {
	Magic, Version uint32
	Engine         [3]uint32
	Flags          uint32
	FilesAt        int64 // what the files' offsets count from
	ListAt         int64
}

func readPCK(whole *io.SectionReader) (map[string]entry, error) {
	start, found := findStart(whole)
	if !found {
		return nil, ErrNoPack
	}
	header, err := readHeader(whole, start)
	if err != nil {
		return nil, err
	}
	list := readerAt(whole, header.ListAt)
	var count uint32
	if !read(list, &count) || count > maxFiles {
		return nil, ErrCutShort
	}
	entries := map[string]entry{}
	for range count {
		name, content, err := readEntry(whole, header, list)
		if err != nil {
			return nil, err
		}
		entries[name] = content
	}
	return entries, nil
}

func findStart(whole *io.SectionReader) (start int64, found bool) {
	hasMagic := func(position int64) bool {
		var word uint32
		return read(readerAt(whole, position), &word) && word == magic
	}
	if hasMagic(0) {
		return 0, true
	}
	var size int64
	read(readerAt(whole, whole.Size()-trailerBytes), &size)
	start = whole.Size() - trailerBytes - size
	return start, hasMagic(whole.Size()-4) && hasMagic(start)
}

// readHeader gives the positions from the start of the file.
func readHeader(whole *io.SectionReader, start int64) (pckHeader, error) {
	var header pckHeader
	if !read(readerAt(whole, start), &header) {
		return header, ErrCutShort
	}
	switch header.Version {
	case 1:
		header.Flags, header.FilesAt, header.ListAt = 0, 0, 20+reservedBytes
	case 2:
		header.ListAt = 32 + reservedBytes
	case 3, 4:
		header.Flags |= offsetsRelative
	default:
		return header, ErrNoPack
	}
	header.ListAt += start
	if header.Flags&offsetsRelative != 0 {
		header.FilesAt += start
	}
	if header.Flags&directoryEncrypted != 0 {
		return header, ErrEncrypted
	}
	return header, nil
}

func readEntry(whole *io.SectionReader, header pckHeader, list io.Reader) (string, entry, error) {
	var length, flags uint32
	var offset, size int64
	if !read(list, &length) || length > maxNameBytes {
		return "", nil, ErrCutShort
	}
	name := make([]byte, length)
	isWhole := read(list, name, &offset, &size, make([]byte, checksumBytes)) && (header.Version == 1 || read(list, &flags))
	offset += header.FilesAt
	switch {
	case flags&fileEncrypted != 0:
		return "", nil, ErrEncrypted
	case !isWhole || offset < 0 || size < 0 || size > whole.Size()-offset:
		return "", nil, ErrCutShort
	}
	content := func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(whole, offset, size)), nil }
	return strings.TrimPrefix(strings.TrimRight(string(name), "\x00"), "res://"), content, nil
}

// readerAt has nothing to read at a position outside the file.
func readerAt(whole *io.SectionReader, position int64) io.Reader {
	return bufio.NewReader(io.NewSectionReader(whole, position, whole.Size()))
}

// read fills one field after another, and reports whether all were there.
func read(from io.Reader, fields ...any) bool {
	return !slices.ContainsFunc(fields, func(field any) bool { return binary.Read(from, binary.LittleEndian, field) != nil })
}
