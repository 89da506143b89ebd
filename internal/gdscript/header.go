package gdscript

import "slices"

// Header is what a class is called, and what it extends.
type Header struct {
	Name string
	Base string // as written: a class, a path in double quotes, or either with inner classes after dots
}

// ReadHeader reads no more of a script than its class_name and extends.
func ReadHeader(source string) Header {
	var header Header
	for s := range Statements(source) {
		if s.Indent == 0 && !s.declaresClass() {
			header.read(s)
		}
		if header.Name != "" && header.Base != "" {
			break
		}
	}
	return header
}

// read takes the keywords from a statement, which they may share with each other and with annotations.
func (h *Header) read(s Statement) {
	for i, t := range s.Tokens {
		switch next := s.At(i + 1); {
		case t.Is("class_name", "class") && h.Name == "" && next.Kind == Word:
			h.Name = next.Text
		case t.Is("extends") && h.Base == "" && next.Kind != Sign:
			h.Base = next.Text
			if next.Kind == String {
				h.Base = `"` + next.Text + `"`
			}
			for dot := i + 2; s.At(dot).Is("."); dot += 2 {
				h.Base += "." + s.At(dot+1).Text
			}
		}
	}
}

func (s Statement) declaresClass() bool {
	return slices.ContainsFunc(s.Tokens, func(t Token) bool { return t.Is("class") })
}
