package godot

import (
	"slices"
	"strings"
)

// Bounds on what a Parser holds.
const (
	maxMessage   = 1000
	maxFrames    = 64
	maxUnlocated = 8
	// After so many lines of text, a record needs only those that look like a header or a location.
	maxTextLines = 1000
)

// Part is what a line is to a record.
type Part int

// The parts of a record.
const (
	NoPart Part = iota // or none that is certain, as is text between a header and its location
	Header             // at the start of the line
	Detail             // the location, or a line of the backtrace
)

// Parser puts the lines of one stream together into records.
type Parser struct {
	// Receive gets each record once it is complete, and reports whether it takes it for the engine's.
	// A header that it does not take comes a second time if its location turns up later.
	Receive func(Record) (taken bool)

	record      Record // the open one; it has no Kind if there is none
	isException bool   // in Mono's own form, whose stack is its location
	text        []byte // the lines after the header, which are more of its message if a location follows
	textLines   int

	// unlocated holds headers that another header parted from their location, as happens when
	// a message has such words in its text, or two threads or processes print at once.
	unlocated []Record
}

// NeedsEveryLine reports whether any next line may continue a record.
func (p *Parser) NeedsEveryLine() bool {
	return p.record.Kind != "" && p.textLines < maxTextLines
}

func (p *Parser) awaitsLocation() bool {
	return p.record.Kind != "" && !p.record.Located
}

// Line takes a line without colour codes or line end.
func (p *Parser) Line(line string) Part {
	if place, found := parseLocation(line); found && p.locate(place) {
		return Detail
	}
	if p.record.Kind != "" && p.readStackLine(strings.TrimSpace(line)) {
		return Detail
	}
	exception, isMonos := strings.CutPrefix(line, "Unhandled Exception:")
	exception = strings.TrimSpace(exception)
	header, isHeader := parseHeader(line)
	switch {
	case isMonos && (exception == "" || startsWithException(exception)):
		p.begin(newRecord(ScriptError, "", exception))
		p.isException = true
		return Header
	case isHeader && header.MidLine:
		p.begin(header)
	case isHeader:
		p.begin(header)
		return Header
	case !p.awaitsLocation():
		p.begin(Record{})
	case p.isException && p.record.Message == "": // Mono's header stands on a line of its own
		p.record = newRecord(ScriptError, "", line)
	default:
		p.textLines++
		if room := maxMessage - len(p.record.Message) - len(p.text); room > 0 {
			p.text = append(append(p.text, '\n'), line[:min(len(line), room-1)]...)
		}
	}
	return NoPart
}

// Peek gives the open record as far as it has come.
func (p *Parser) Peek() (record Record, open bool) {
	return p.record, p.record.Kind != ""
}

// End is called when the stream has ended.
func (p *Parser) End() {
	p.record.Last = p.textLines == 0
	p.begin(Record{})
}

// begin hands over the open record, and opens the next. The zero Record opens none.
func (p *Parser) begin(next Record) {
	if p.record.Kind != "" && !p.Receive(p.record) && !p.record.Located {
		p.keepUnlocated()
	}
	*p = Parser{Receive: p.Receive, unlocated: p.unlocated, record: next, text: p.text[:0]}
}

func (p *Parser) keepUnlocated() {
	p.unlocated = p.unlocated[max(len(p.unlocated)-maxUnlocated+1, 0):]
	p.unlocated = append(p.unlocated, Record{Kind: p.record.Kind, Message: p.record.Message, MidLine: p.record.MidLine})
}

// locate gives a location to the newest header that it fits, and reports whether any header lacked one.
func (p *Parser) locate(place location) bool {
	if !p.awaitsLocation() || !place.fits(p.record) {
		p.reopenUnlocated(place)
	}
	if !p.awaitsLocation() {
		return false
	}
	p.record.At = place.Frame
	p.completeMessage()
	if place.functionInHeader {
		p.record.At.Function, p.record.Message = CutFunction(p.record.Message)
	}
	p.settleKind(place)
	return true
}

func (p *Parser) completeMessage() {
	p.record.Message = strings.TrimSpace(p.record.Message + string(p.text))
	p.record.Located = true
	p.text = p.text[:0]
}

func (p *Parser) reopenUnlocated(place location) {
	for i, header := range slices.Backward(p.unlocated) {
		// Words in mid-line are too weak to take a location from another header.
		isWeak := header.MidLine && p.awaitsLocation()
		if place.fits(header) && !isWeak {
			p.unlocated = slices.Delete(p.unlocated, i, i+1)
			p.begin(header)
			return
		}
	}
}

// settleKind trusts the location over the header, whose words may have been the game's own.
func (p *Parser) settleKind(place location) {
	record := &p.record
	switch {
	case record.At.Function == "push_warning" && record.Kind != Warning:
		p.keepUnlocated() // if it is an error after all, its own location is still to come
		record.Kind = Warning
	case record.Kind == Warning && !place.belongsToWarning() && !place.functionInHeader:
		// The game's own "WARNING: " had no line end, so the engine's header follows it.
		if header, found := parseErrorHeader(record.Message); found {
			record.Kind = header.Kind
			record.Message = header.Message
		} else if record.At.Function == "push_error" {
			record.Kind = Error
		}
	}
}

// readStackLine takes a line of the open record's backtrace or .NET stack.
func (p *Parser) readStackLine(text string) bool {
	var frame Frame
	var isStackLine bool
	isDotnetLine := strings.HasPrefix(text, "at ") || strings.HasPrefix(text, "--- End of ")
	switch {
	case isDotnetLine:
		frame, isStackLine = ParseDotnetFrame(text)
		if p.isException {
			p.completeMessage()
		}
	case p.record.Located:
		frame, isStackLine = ParseBacktraceFrame(text)
	}
	if isStackLine && frame.File != "" && len(p.record.Backtrace) < maxFrames {
		p.record.Backtrace = append(p.record.Backtrace, frame)
	}
	return isStackLine || (p.record.Located && IsBacktraceTitle(text)) || (p.isException && isDotnetLine)
}
