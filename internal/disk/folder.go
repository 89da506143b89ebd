package disk

// Stamp tells the versions of a file apart without reading it. The times are in nanoseconds since 1970.
type Stamp struct {
	Size     int64
	Modified int64
	// Touched is when the file was last written or put in its place. Unlike Modified, a copy does not keep it.
	Touched int64
}

// Entry is a regular file or a folder, or a link to one.
type Entry struct {
	Name string
	Stamp
	IsDir bool
}
