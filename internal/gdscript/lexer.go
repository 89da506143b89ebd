// Package gdscript reads as much of GDScript as it takes to tell what a script declares and which names it uses.
// It accepts any text. Whether that is valid is for the engine to say.
package gdscript

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// TokenKind is what a token is.
type TokenKind int

// The kinds of token.
const (
	NoToken  TokenKind = iota
	Word               // a name, keyword or number
	String             // of any kind, such as &"name" or ^"path"
	NodePath           // $Path or %Name
	Sign
)

// Token is the smallest part of a script.
type Token struct {
	Kind TokenKind
	Text string // of a string, what is between the quotes, with its escapes; of a node path, what follows the $
	Line int
}

// Is reports whether the token is one of the given words or signs.
func (t Token) Is(texts ...string) bool {
	return (t.Kind == Word || t.Kind == Sign) && slices.Contains(texts, t.Text)
}

// Statement is the tokens of a line, and of the lines that brackets or a backslash join to it.
type Statement struct {
	Tokens []Token
	Spans  []Span // of the tokens
	Indent int    // in bytes
}

// Span is the bytes of the source from Start up to End.
type Span struct {
	Start, End int
}

// At gives the token at an index, or the zero token beyond either end.
func (s Statement) At(index int) Token {
	if index < 0 || index >= len(s.Tokens) {
		return Token{}
	}
	return s.Tokens[index]
}

// Statements splits source, and leaves out its comments. A statement's tokens are valid until the next is given.
func Statements(source string) iter.Seq[Statement] {
	return func(yield func(Statement) bool) {
		l := lexer{rest: strings.TrimPrefix(source, "\uFEFF"), size: len(source), line: 1}
		for l.rest != "" {
			l.readStatement()
			if len(l.Tokens) > 0 && !yield(l.Statement) {
				return
			}
		}
	}
}

type lexer struct {
	Statement
	rest string
	size int // of the whole source
	line int
}

func (l *lexer) readStatement() {
	l.Statement = Statement{Tokens: l.Tokens[:0], Spans: l.Spans[:0], Indent: len(l.rest) - len(strings.TrimLeft(l.rest, " \t"))}
	depth := 0
	continued := false
	for l.rest != "" {
		switch c := l.rest[0]; {
		case c == '\n' && depth <= 0 && !continued:
			l.take(1)
			return
		case c <= ' ' || c == '\\':
			continued = c == '\\' || (continued && c != '\n')
			l.take(1)
		case c == '#':
			comment, _, _ := strings.Cut(l.rest, "\n")
			l.take(len(comment))
		default:
			start := l.size - len(l.rest)
			next := l.token()
			l.Spans = append(l.Spans, Span{start, l.size - len(l.rest)})
			if next.Is("(", "[", "{") {
				depth++
			} else if next.Is(")", "]", "}") {
				depth--
			}
			l.Tokens = append(l.Tokens, next)
		}
	}
}

func (l *lexer) token() Token {
	line := l.line
	if strings.IndexByte("&^@r", l.rest[0]) >= 0 && startsString(l.rest[1:]) {
		l.take(1)
	}
	switch c := l.rest[0]; {
	case startsString(l.rest):
		return Token{String, l.quoted(), line}
	case wordLength(l.rest) > 0:
		return Token{Word, l.take(wordLength(l.rest)), line}
	case c == '$' || (c == '%' && l.startsUniqueName()):
		return Token{NodePath, l.nodePath(), line}
	case strings.HasPrefix(l.rest, "->") || (strings.IndexByte("=!<>:+-*/%&|^", c) >= 0 && strings.HasPrefix(l.rest[1:], "=")):
		return Token{Sign, l.take(2), line}
	default:
		return Token{Sign, l.take(1), line}
	}
}

// startsUniqueName tells %Name from the operator. In a lambda, one statement may follow another without a sign between.
func (l *lexer) startsUniqueName() bool {
	if wordLength(l.rest[1:]) == 0 && !startsString(l.rest[1:]) {
		return false
	}
	last := l.At(len(l.Tokens) - 1)
	isOperator := last.Kind == Sign && !last.Is(")", "]", "}")
	isKeyword := last.Is("and", "or", "not", "in", "await", "return", "if", "elif", "else", "while", "match", "when")
	return isOperator || isKeyword || (last.Line < l.line && last.Kind != String)
}

// nodePath takes names with slashes between them. Each may be quoted, or have a % before it.
func (l *lexer) nodePath() string {
	l.rest = strings.TrimPrefix(l.rest, "$")
	var path strings.Builder
	for {
		path.WriteString(l.take(len(l.rest) - len(strings.TrimLeft(l.rest, "/%"))))
		if startsString(l.rest) {
			path.WriteString(l.quoted())
		} else {
			path.WriteString(l.take(wordLength(l.rest)))
		}
		next := strings.TrimLeft(l.rest, " \t")
		if !strings.HasPrefix(next, "/") {
			return path.String()
		}
		path.WriteByte('/')
		l.rest = strings.TrimLeft(next[1:], " \t")
	}
}

func wordLength(text string) int {
	for i := range len(text) {
		c := text[i]
		isLetter := ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z') || c >= utf8.RuneSelf
		if !isLetter && c != '_' && (c < '0' || c > '9') {
			return i
		}
	}
	return len(text)
}

func startsString(text string) bool {
	return text != "" && (text[0] == '"' || text[0] == '\'')
}

// quoted takes a string, in single or triple quotes of either kind.
func (l *lexer) quoted() string {
	quote := l.rest[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(l.rest, triple) {
		quote = triple
	}
	l.take(len(quote))
	text := l.take(StringLength(l.rest, quote))
	l.take(min(len(quote), len(l.rest)))
	return text
}

// StringLength gives the number of bytes before a string's closing quote, or all of them if there is none.
func StringLength(text, quote string) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if text[i] == quote[0] && strings.HasPrefix(text[i:], quote) {
			return i
		}
	}
	return len(text)
}

func (l *lexer) take(length int) string {
	taken := l.rest[:length]
	l.rest = l.rest[length:]
	l.line += strings.Count(taken, "\n")
	return taken
}
