package importer

import (
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// This is the one place where boundrun does the editor's work. It writes those entries of the engine's lists
// that follow from plain class headers and declared uids. A test holds the result against the real editor's.

// canUpdateLists holds for the versions whose lists are known.
func (s *State) canUpdateLists() bool {
	return s.version.AtLeast(4, 4) && !s.version.AtLeast(4, 8)
}

// lists is what the engine's lists of classes and of uids hold.
type lists struct {
	// These are the entries that only the editor can work out.
	classes     []string          // the entries of C# and of unusual scripts
	uids        map[uint64]string // of assets, binary resources and the like
	editorsPart string            // a sum of both

	listed   map[uint64]string // every uid
	uidCount int               // of its entries, among which a file that has moved has two
	damaged  []string
}

func (s *State) readLists() lists {
	l := lists{listed: map[uint64]string{}}
	text := s.text(s.cache+classList, largestText)
	entry := regexp.MustCompile(`\{\n(?:"\w+": (?:&?"[^\n]*"|true|false),?\n)+\}`)
	if !regexp.MustCompile(`^list=(Array\[Dictionary\]\()?\[[, ]*\]\)?\s*$`).MatchString(entry.ReplaceAllString(text, "")) {
		l.damaged = append(l.damaged, s.cache+classList)
	}
	for _, class := range entry.FindAllString(text, -1) {
		path := strings.TrimPrefix(field(class, "path"), "res://")
		if f := s.now[path]; suffixOf(path) != ".gd" || (f != nil && f.kind != plainScript) {
			l.classes = append(l.classes, class)
		}
	}
	if !l.readUIDs([]byte(s.text(s.cache+uidList, largestText))) {
		l.damaged = append(l.damaged, s.cache+uidList)
	}
	l.uids = maps.Clone(l.listed)
	maps.DeleteFunc(l.uids, func(_ uint64, path string) bool { return declaresOwnUID(path) })
	l.editorsPart = sumOfText(fmt.Sprint(l.classes, l.uids))
	return l
}

func field(entry, key string) string {
	_, rest, _ := strings.Cut(entry, `"`+key+`": `)
	_, rest, _ = strings.Cut(rest, `"`)
	value, _, _ := strings.Cut(rest, `"`)
	return value
}

// readUIDs reads a count, and then for each file its id, the length of its path and the path.
func (l *lists) readUIDs(data []byte) (isWhole bool) {
	const countSize, headSize = 4, 8 + 4
	if len(data) < countSize || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)) { // the engine would read on for minutes
		return false
	}
	for data = data[countSize:]; len(data) >= headSize; l.uidCount++ {
		end := headSize + int64(binary.LittleEndian.Uint32(data[8:]))
		if end > int64(len(data)) {
			return false
		}
		l.listed[binary.LittleEndian.Uint64(data)] = strings.TrimPrefix(string(data[headSize:end]), "res://")
		data = data[end:]
	}
	return len(data) == 0
}

func declaresOwnUID(path string) bool {
	return slices.Contains([]string{".gd", ".tscn", ".tres"}, suffixOf(strings.TrimSuffix(path, ".uid")))
}

// isForLists recognises a change that needs no more than new lists.
func isForLists(change Change) bool {
	isList := change.kind == list && !strings.HasSuffix(change.path, extensionList)
	return isList || (change.kind >= plainScript && declaresOwnUID(change.path))
}

// UpdateLists deals with the changes that need no editor, and takes them from Changes. It does so only if there are no others,
// unless a person's editor is open, which keeps boundrun's from starting.
func (s *State) UpdateLists(ctx context.Context, editorIsOpen bool) {
	others := slices.DeleteFunc(slices.Clone(s.Changes), isForLists)
	if !s.canUpdateLists() || len(others) == len(s.Changes) {
		return
	}
	l := s.readLists()
	needsEditor := len(others) > 0 || l.editorsPart != s.Last.EditorsPart
	if len(l.damaged) > 0 || (needsEditor && !editorIsOpen) || !s.writeClasses(l) {
		return
	}
	if !s.writeUIDs(l, editorIsOpen) {
		s.Changes = slices.DeleteFunc(s.Changes, func(c Change) bool { return editorIsOpen && (c.kind == plainScript || c.kind == list) })
		return
	}
	s.Changes = others
	if after, err := Read(ctx, s.project, s.version); err == nil && !needsEditor {
		_ = after.record(s, s.Last.Outcome) // otherwise the next run does this again
	}
}

// writeClasses leaves two classes of one name, and bases that go in a circle, to the editor.
func (s *State) writeClasses(l lists) (written bool) {
	all := slices.Clone(l.classes)
	for _, path := range s.paths(plainScript, func(path string) bool { return s.now[path].meaning != "" }) {
		all = append(all, s.now[path].meaning)
	}
	byName := map[string]string{}
	for _, class := range all {
		byName[field(class, "class")] = class
	}
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		entries = append(entries, byName[name])
		for depth := 0; byName[name] != ""; depth++ {
			if depth > len(all) {
				return false
			}
			name = field(byName[name], "base")
		}
	}
	return len(entries) == len(all) && s.writeIfOther(s.cache+classList, "list=["+strings.Join(entries, ", ")+"]\n")
}

// writeUIDs leaves it to the editor which of two files gets a uid that both declare. An open editor goes on
// adding to this list by its own count, so beside one the list must not grow.
func (s *State) writeUIDs(l lists, editorIsOpen bool) (written bool) {
	changed := s.changedPaths()
	for _, path := range slices.Concat(s.paths(textResource, anyPath), s.paths(uidFile, declaresOwnUID)) {
		owner := strings.TrimSuffix(path, ".uid")
		switch id, isValid := uidNumber(s.now[path].meaning); {
		case !isValid:
		case l.uids[id] == "":
			l.uids[id] = owner
		case slices.Contains(changed, owner) || slices.Contains(changed, l.uids[id]):
			return false
		case l.listed[id] == owner:
			l.uids[id] = owner
		}
	}
	for _, change := range s.Changes {
		lacksUID := change.kind == plainScript && s.now[change.path] != nil && s.now[change.path+".uid"] == nil
		if uid := newUID(); lacksUID && !editorIsOpen && s.write(change.path+".uid", "uid://"+uid+"\n") == nil {
			id, _ := uidNumber(uid)
			l.uids[id] = change.path
		}
	}
	if editorIsOpen && len(l.uids) > l.uidCount {
		return false
	}
	data := binary.LittleEndian.AppendUint32(nil, uint32(len(l.uids)))
	for _, id := range slices.Sorted(maps.Keys(l.uids)) {
		data = binary.LittleEndian.AppendUint64(data, id)
		data = binary.LittleEndian.AppendUint32(data, uint32(len("res://"+l.uids[id])))
		data = append(data, "res://"+l.uids[id]...)
	}
	if !editorIsOpen {
		s.forgetTimes(changed)
	}
	return s.writeIfOther(s.cache+uidList, string(data))
}

// newUID is as the engine would write it: it fits 63 bits, and has neither a leading zero, which is a, nor a z.
func newUID() string {
	uid := "b"
	for range 12 {
		uid += string('a' + rand.Int32N(25))
	}
	return uid
}

// uidNumber reads a uid as the engine does, in whose base 34 the digits overlap the last letter.
func uidNumber(uid string) (number uint64, isValid bool) {
	const letters = 25
	for _, c := range []byte(uid) {
		digit := c - 'a'
		if c <= '9' {
			digit = c - '0' + letters
		}
		number = number*(letters+9) + uint64(digit)
	}
	return number & math.MaxInt64, uid != "" && strings.Trim(uid, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}
