package play

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"boundrun/internal/gdscript"
)

// The engine binds its methods when it compiles a script, so only the script's text can lead a call elsewhere.
// Every line keeps its number, and every expression its type.

const (
	fence           = "preload('res://" + helperDir + "/boundrun_fence.gd')"
	chance          = "preload('res://" + helperDir + "/boundrun_chance.gd')"
	sight           = "preload('res://" + helperDir + "/boundrun_sight.gd')"
	unknownReceiver = "null"
)

// These calls go to the method of the same name in the fence, or else in chance.
var (
	fencedCalls = []string{
		"OS.shell_open", "OS.shell_show_in_file_manager", "OS.open_with_program", "OS.execute", "OS.execute_with_pipe",
		"OS.create_process", "OS.create_instance", "OS.set_restart_on_exit", "OS.is_process_running", "OS.kill",
		"OS.move_to_trash", "OS.alert", "DisplayServer.clipboard_set", "DisplayServer.clipboard_set_primary",
	}
	timedCalls  = []string{"Time.get_ticks_msec", "Time.get_ticks_usec", "ResourceLoader.load_threaded_get_status"}
	screenCalls = []string{
		"Input.mouse_mode", "Input.get_mouse_mode", "Input.set_mouse_mode", "DisplayServer.window_get_size", "DisplayServer.screen_get_size",
	}
)

// The first two arguments of a method with one of these names go through the fence, whatever it is called on.
var (
	fileMethods = []string{
		"open", "open_compressed", "open_encrypted", "open_encrypted_with_pass", "save", "save_encrypted", "save_encrypted_pass",
		"save_custom", "save_png", "save_jpg", "save_webp", "save_exr", "save_dds", "save_to_wav", "save_support_data",
		"write_to_filesystem", "pck_start", "take_over_path", "change_dir", "create_link", "copy", "copy_absolute", "rename",
		"rename_absolute", "remove", "remove_absolute", "make_dir", "make_dir_absolute", "make_dir_recursive",
		"make_dir_recursive_absolute", "set_unix_permissions", "set_hidden_attribute", "set_read_only_attribute",
		"set_extended_attribute", "set_extended_attribute_string", "remove_extended_attribute",
		// These only read, but must find what the others wrote.
		"load", "load_from_file", "load_encrypted", "load_encrypted_pass", "file_exists", "dir_exists", "dir_exists_absolute",
		"get_file_as_string", "get_file_as_bytes",
	}
	hostMethods = []string{
		"connect_to_host", "connect_to_url", "create_client", "set_dest_address", "socket_send", "join_multicast_group",
		"set_http_proxy", "set_https_proxy", "resolve_hostname", "resolve_hostname_addresses", "resolve_hostname_queue_item",
	}
)

// rewriter edits the scripts of one file.
type rewriter struct {
	task        *task
	notesInputs bool

	source string
	gdscript.Statement
	edits []edit
}

// edit puts text in the place of a span, which may be empty.
type edit struct {
	gdscript.Span
	text string
}

// builtInScripts rewrites the scripts inside a scene or resource.
func (r *rewriter) builtInScripts(text string) string {
	if !strings.Contains(text, "script/source") { // a search by pattern is slow in a large scene
		return text
	}
	builtIn := regexp.MustCompile(`(?ms)^\s*script/source\s*=\s*"((?:[^"\\]|\\.)*)"`)
	return builtIn.ReplaceAllStringFunc(text, func(property string) string {
		key, quoted, _ := strings.Cut(strings.TrimSuffix(property, `"`), `"`)
		source := strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, "\n", `\t`, "\t").Replace(quoted)
		if rewritten := r.script(source); rewritten != source {
			return key + `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(rewritten) + `"`
		}
		return property
	})
}

func (r *rewriter) script(source string) string {
	r.source, r.edits = source, nil
	for r.Statement = range gdscript.Statements(source) {
		for i, token := range r.Tokens {
			r.noteInput(token)
			if token.Kind == gdscript.Word && !r.At(i-1).Is("func", "signal") {
				r.steady(i)
				r.fenceIn(i)
			}
		}
	}
	slices.SortStableFunc(r.edits, func(a, b edit) int { return a.Start - b.Start })
	var text strings.Builder
	done := 0
	for _, e := range r.edits {
		text.WriteString(source[done:max(done, e.Start)])
		text.WriteString(e.text)
		done = max(done, e.End)
	}
	return text.String() + source[done:]
}

func (r *rewriter) noteInput(token gdscript.Token) {
	const most = 200
	isKey := token.Kind == gdscript.Word && strings.HasPrefix(token.Text, "KEY_")
	isAction := token.Kind == gdscript.String && strings.HasPrefix(token.Text, "ui_")
	if r.notesInputs && (isKey || isAction) && len(r.task.Inputs) < most && !slices.Contains(r.task.Inputs, token.Text) {
		r.task.Inputs = append(r.task.Inputs, token.Text)
	}
}

// steady makes the dice, the clock and the threads at the word i follow the seed and the frames, and gives a game that is not drawn a screen.
func (r *rewriter) steady(i int) {
	first, hasOperand := r.operand(i)
	isCalled := r.At(i+1).Is("(") && r.At(i+2).Is(")")
	switch word := r.Tokens[i]; {
	case r.isCall(i, screenCalls) || (r.isCall(i, timedCalls) && !r.task.RealTime):
		r.replace(i, i, chance)
	case r.isNew(i, "RandomNumberGenerator"):
		r.wrap(i, i+4, chance+".seeded(", ")")
	case r.isNew(i, "Thread") && !r.task.RealTime:
		r.wrap(i, i+4, chance+".watched(", ")")
	case word.Is("randomize") && isCalled && hasOperand && !r.At(first-1).Is(":="): // which needs the type of a game's own method
		r.wrap(first, i-2, chance+".for_randomize(", ")")
	case word.Is("randomize") && isCalled && !r.At(i-1).Is(".") && !strings.Contains(r.source, "func randomize("):
		r.replace(i, i, "randi")
	case word.Is("is_on_screen") && isCalled && hasOperand:
		r.wrap(first, i-2, sight+".is_on_screen(", ")")
		r.replace(i-1, i+2, "")
	case word.Is("get_image") && isCalled && hasOperand && isTexture(r.source[:r.Spans[i-2].End]):
		r.wrap(first, i-2, chance+".drawn(", ")")
	}
}

// isTexture goes by the last name in the text, since a game's own class may have a get_image too.
func isTexture(text string) bool {
	return strings.HasSuffix(text, "texture()") || strings.HasSuffix(text, "texture") || strings.HasSuffix(text, "tex")
}

// fenceIn keeps what the word i names from reaching outside.
func (r *rewriter) fenceIn(i int) {
	word, next := r.Tokens[i], r.At(i+1)
	receiver := r.receiver(i)
	switch {
	case !r.task.Fenced:
	case r.isCall(i, fencedCalls):
		r.replace(i, i, fence)
	case word.Is("OS", "DisplayServer") && !next.Is(".") && !r.At(i-1).Is("."): // as an Object, it has the fence's methods
		if r.At(i-1).Is("as", "->") || (r.At(i-1).Is(":") && r.At(i-2).Kind == gdscript.Word) {
			r.replace(i, i, "Object")
		} else {
			r.wrap(i, i, fence+".as_object(", ")")
		}
	case r.isNew(i, "HTTPClient", "UPNP"):
		r.wrap(i, i+4, "("+fence+".cut_off(", ") as "+word.Text+")")
	case word.Is("call", "call_deferred") && next.Is("(") && r.At(i+2).Kind == gdscript.String && r.At(i+3).Is(","):
		r.fenceArguments(i+4, receiver, r.At(i+2).Text)
	case word.Is("Callable") && next.Is("(") && r.At(r.argumentEnd(i+2)+1).Kind == gdscript.String:
		name := r.argumentEnd(i+2) + 1
		r.fenceCallable(i, name+1, unknownReceiver, r.At(name).Text)
	case next.Is("("):
		if r.At(i-1).Is(".") || (!word.Is("load") && !strings.Contains(r.source, "func "+word.Text+"(")) {
			r.fenceArguments(i+2, receiver, word.Text)
		}
	case receiver != unknownReceiver && (next.Is(",", ")") || next.Kind == gdscript.NoToken || next.Is(".")):
		// It may well be a variable named open or save, whose type must stay.
		isCallable := strings.Contains(word.Text, "_") || strings.HasSuffix(receiver, "Access") || r.At(i+2).Is("bind", "call", "callv", "call_deferred")
		if first, _ := r.operand(i); isCallable {
			r.fenceCallable(first, i, receiver, word.Text)
		}
	}
}

// guardOf names the fence's method for the arguments of a method, or is empty.
func guardOf(method string) string {
	switch {
	case slices.Contains(fileMethods, method):
		return "file"
	case slices.Contains(hostMethods, method):
		return "host"
	default:
		return ""
	}
}

func (r *rewriter) fenceArguments(first int, receiver, method string) {
	for range 2 {
		end := r.argumentEnd(first)
		takesItsTypeFromTheCall := r.At(first).Is("[", "{", "func")
		if guard := guardOf(method); guard != "" && end > first && !takesItsTypeFromTheCall {
			r.wrap(first, end-1, fmt.Sprintf("%s.%s(%s, &'%s', ", fence, guard, receiver, method), ")")
		}
		if !r.At(end).Is(",") {
			return
		}
		first = end + 1
	}
}

func (r *rewriter) fenceCallable(first, last int, receiver, method string) {
	if guard := guardOf(method); guard != "" && last < len(r.Tokens) {
		r.wrap(first, last, fence+".callable(", fmt.Sprintf(", &'%s', %s, &'%s')", guard, receiver, method))
	}
}

// argumentEnd finds the comma or bracket that ends the argument which begins at first.
func (r *rewriter) argumentEnd(first int) int {
	depth := 0
	for i := first; i < len(r.Tokens); i++ {
		switch token := r.Tokens[i]; {
		case depth == 0 && token.Is(",", ")"):
			return i
		case token.Is("(", "[", "{"):
			depth++
		case token.Is(")", "]", "}"):
			depth--
		}
	}
	return first // the script does not compile, and the engine will say so
}

// operand finds where that begins which the member at i belongs to, if it is only names, node paths and calls without arguments.
func (r *rewriter) operand(i int) (first int, ok bool) {
	for first = i; r.At(first - 1).Is("."); {
		first -= 2
		if r.At(first).Is(")") && r.At(first-1).Is("(") {
			first -= 2
		}
		if kind := r.At(first).Kind; (kind != gdscript.Word && kind != gdscript.NodePath) || r.At(first).Is("super") {
			return i, false
		}
	}
	return first, first < i
}

// receiver gives the text of that operand, if it can be evaluated once more.
func (r *rewriter) receiver(i int) string {
	if first, ok := r.operand(i); ok {
		if text := r.source[r.Spans[first].Start:r.Spans[i-2].End]; !strings.ContainsAny(text, "(\n") {
			return text
		}
	}
	return unknownReceiver
}

func (r *rewriter) isCall(i int, calls []string) bool {
	return r.At(i+1).Is(".") && !r.At(i-1).Is(".") && slices.Contains(calls, r.Tokens[i].Text+"."+r.At(i+2).Text)
}

func (r *rewriter) isNew(i int, classes ...string) bool {
	return r.Tokens[i].Is(classes...) && r.At(i+1).Is(".") && r.At(i+2).Is("new") && r.At(i+3).Is("(") && r.At(i+4).Is(")")
}

func (r *rewriter) replace(first, last int, text string) {
	r.edits = append(r.edits, edit{gdscript.Span{Start: r.Spans[first].Start, End: r.Spans[last].End}, text})
}

func (r *rewriter) wrap(first, last int, before, after string) {
	start, end := r.Spans[first].Start, r.Spans[last].End
	r.edits = append(r.edits, edit{gdscript.Span{Start: start, End: start}, before})
	r.edits = slices.Insert(r.edits, 0, edit{gdscript.Span{Start: end, End: end}, after}) // what began later ends sooner
}
