extends Reference
# Divides the engine's output into sections, which transcript.go reads.
# warnings-disable

const ORDINARY: String = "checking"
const PARSE_ERRORS_ONLY: String = "only parse errors count from here"
const LOADING: String = "loading"
const ERRORS_EXPECTED: String = "errors are expected from here"
const WARNINGS: String = "the errors from here are only warnings"
const COMPILING: String = "compiling"


# A warning goes the same way as the errors, so it keeps its place among them.
# A section names a file where the engine's errors will not.
func begin(title: String, file: String = "") -> void:
	push_warning("[boundrun helper] %s: %s" % [title, file])
