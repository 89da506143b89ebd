@tool
extends SceneTree
# Runs beside the editor in boundrun's own imports.

var _files: Node = null
var _scanned: bool = false
var _done: bool = false


# By this setting, boundrun tells the editor's saves of project.godot from anybody else's.
func _init() -> void:
	if OS.get_cmdline_args().has("--boundrun-mark"):
		ProjectSettings.set_setting("saved_by_boundruns_import", true)


# Godot 4.0 to 4.2.1 lack --import, so their editor is kept open until it has imported everything.
func _initialize() -> void:
	if not OS.get_cmdline_args().has("--boundrun-wait"):
		return
	_files = root.find_children("*", "EditorFileSystem", true, false)[0]
	var _connected: int = _files.connect("sources_changed", _on_scanned, CONNECT_DEFERRED)


func _on_scanned(_changed: bool) -> void:
	_scanned = true


func _process(_delta: float) -> bool:
	if _scanned and not _files.is_processing():  # it is for as long as a scan is under way
		_done = true
		quit()
	return false


func _finalize() -> void:
	if _files != null and not _done:  # a plugin or a tool script has made it quit
		push_error("the editor quit before its scan had ended")
