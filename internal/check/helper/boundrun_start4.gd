extends SceneTree
# Carries out the task.json beside it on Godot 4, and writes answer.json.
# A project may make any warning an error, so this file gives cause for none, and loads the others with warnings off.

const WARNINGS: String = "debug/gdscript/warnings/enable"

var _script: Script = get_script()
var _dir: String = _script.resource_path.get_base_dir()
var _describer: Object = null


# The engine creates the autoloads after this.
func _init() -> void:
	var were_on: bool = ProjectSettings.get_setting(WARNINGS)
	_set_warnings(false)
	var describer: GDScript = load(_dir.path_join("boundrun_describe4.gd"))
	_set_warnings(were_on)
	_describer = describer.new()
	var _nothing: Variant = _describer.call("prepare", JSON.parse_string(FileAccess.get_file_as_string(_dir.path_join("task.json"))))


func _initialize() -> void:
	quit()
	# Out of the tree before it starts, the autoloads never get ready. Nor are they fit to be freed.
	while root.get_child_count() > 0:
		root.remove_child(root.get_child(0))
	var answer: String = _describer.call("finish")
	var file: FileAccess = FileAccess.open(_dir.path_join("answer.json"), FileAccess.WRITE)
	var _stored: Variant = file.call("store_string", answer)  # it has a result only from 4.4
	file.close()


func _set_warnings(are_on: bool) -> void:
	ProjectSettings.set_setting(WARNINGS, are_on)
	if ProjectSettings.has_signal("settings_changed"):  # from 4.6 the parser keeps a copy of the settings
		var _outcome: Error = ProjectSettings.emit_signal("settings_changed")
