package article

import (
	"strings"
	"unicode"
)

// block is a fenced block of code.
type block struct {
	line int      // of its opening fence
	info []string // the words after that fence, in lower case
	code string
}

// unindented takes off all lines the indentation of the first, as a block in a list often has more than its fence.
func (b block) unindented() string {
	code := strings.TrimLeft(b.code, "\n")
	indentation := code[:len(code)-len(strings.TrimLeft(code, " \t"))]
	return strings.ReplaceAll("\n"+b.code, "\n"+indentation, "\n")[1:]
}

// fence is a run of backticks or tildes, and what stands before it in a list or a quotation.
type fence struct {
	margin, marks, info string
}

func fencedBlocks(markdown string) []block {
	var blocks []block
	markdown = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(markdown)
	lines := strings.Split(strings.TrimSuffix(markdown, "\n"), "\n")
	for index := 0; index < len(lines); index++ {
		opening, found := readFence(lines[index])
		if !found {
			continue
		}
		next := block{line: index + 1, info: infoWords(opening.info)}
		var code strings.Builder
		for index++; index < len(lines) && !opening.isClosedBy(lines[index]); index++ {
			code.WriteString(opening.withoutMargin(lines[index]) + "\n")
		}
		next.code = code.String()
		blocks = append(blocks, next)
	}
	return blocks
}

func readFence(line string) (fence, bool) {
	rest := strings.TrimLeft(line, " \t>-*+0123456789.)")
	if !strings.HasPrefix(rest, "```") && !strings.HasPrefix(rest, "~~~") {
		return fence{}, false
	}
	info := strings.TrimLeft(rest, rest[:1])
	isInlineCode := rest[0] == '`' && strings.Contains(info, "`")
	return fence{margin: line[:len(line)-len(rest)], marks: rest[:len(rest)-len(info)], info: info}, !isInlineCode
}

func (f fence) isClosedBy(line string) bool {
	text := f.withoutMargin(line)
	marks := strings.TrimLeft(text, " ")
	const maxIndent = 3
	return len(text)-len(marks) <= maxIndent && strings.HasPrefix(marks, f.marks) && strings.Trim(marks, f.marks[:1]+" \t") == ""
}

// withoutMargin takes off a line as much of the fence's margin as it has. Below a list's marker come spaces.
func (f fence) withoutMargin(line string) string {
	for _, c := range f.margin {
		if c != '>' && c != '\t' {
			c = ' '
		}
		line = strings.TrimPrefix(line, string(c))
	}
	return line
}

// infoWords also reads forms such as `{.gdscript}` and `gdscript,no-check`.
func infoWords(info string) []string {
	return strings.FieldsFunc(strings.ToLower(info), func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune("{}.,:", c) })
}
