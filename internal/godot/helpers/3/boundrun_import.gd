tool
extends SceneTree
# Keeps Godot 3's editor open until it has imported everything. --quit does not wait for that.
# warnings-disable

var _files: Node = null
var _scanned: bool = false
var _done: bool = false


# By this setting, boundrun tells the editor's saves of project.godot from anybody else's.
func _init() -> void:
	if "--boundrun-mark" in OS.get_cmdline_args():
		ProjectSettings.set_setting("saved_by_boundruns_import", true)


func _initialize() -> void:
	for editor in root.get_children():
		for part in editor.get_children():
			if part.is_class("EditorFileSystem"):
				_watch(part, editor)
	if _files == null:
		push_error("the editor has no file system to wait for")
		quit(1)


func _watch(files: Node, editor: Node) -> void:
	_files = files
	# Told of the scan, the editor would start to draw thumbnails, in a thread that can crash at exit.
	for connection in files.get_signal_connection_list("sources_changed"):
		if connection["target"] == editor:
			files.disconnect("sources_changed", editor, connection["method"])
	files.connect("sources_changed", self, "_on_scanned", [], CONNECT_DEFERRED)


func _on_scanned(_changed: bool) -> void:
	_scanned = true


func _idle(_delta: float) -> bool:
	if _scanned and not _files.is_processing():  # it is for as long as a scan is under way
		_done = true
		quit()
	return false


func _finalize() -> void:
	if _files != null and not _done:  # a plugin or a tool script has made it quit
		push_error("the editor quit before its scan had ended")
