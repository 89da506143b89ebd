extends SceneTree
# Carries out the task.json beside it on Godot 4. Loop variables have no types, which 4.0 and 4.1 reject.

const AUTOLOAD: String = "BoundrunAutoload"

var _dir: String = (get_script() as Script).resource_path.get_base_dir()
var _task: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(_dir.path_join("task.json")))


# The engine reads the list of autoloads after this, so the script becomes the last real one.
func _init() -> void:
	if _task.has("autoload"):
		ProjectSettings.set_setting("autoload/" + AUTOLOAD, _task["autoload"])


func _initialize() -> void:
	if _task.has("autoload"):
		_start_game()
	else:
		_inspect()


func _start_game() -> void:
	ProjectSettings.set_setting("autoload/" + AUTOLOAD, null)  # the game might save its settings
	if not root.has_node(AUTOLOAD):
		quit(1)
		return
	var main_scene: String = ProjectSettings.get_setting("application/run/main_scene", "")
	if current_scene != null or main_scene.is_empty():
		return
	var packed: PackedScene = load(main_scene) as PackedScene
	if packed == null:
		quit(1)
		return
	var scene: Node = packed.instantiate()
	root.add_child(scene)
	current_scene = scene


func _inspect() -> void:
	# Out of the tree before it starts, the autoloads never get ready.
	var autoloads: Array[Node] = root.get_children()
	for autoload in autoloads:
		root.remove_child(autoload)
	var answer: Dictionary = {"unloadable": _unloadable(), "missing": _missing(), "unchanged": _unchanged()}
	var file: FileAccess = FileAccess.open(_dir.path_join("answer.json"), FileAccess.WRITE)
	file.store_string(JSON.stringify(answer))
	file.close()
	for autoload in autoloads:
		autoload.free()
	quit()


func _unloadable() -> Array[String]:
	var failed: Array[String] = []
	var kept: Array[Resource] = []  # so that a script is compiled once, however many use it
	for path in _task.get("compile", []):
		var resource: Resource = load(path)
		kept.append(resource)
		if resource == null:
			failed.append(path)
	return failed


func _missing() -> Array[Dictionary]:
	var missing: Array[Dictionary] = []
	for scene in _task.get("scenes", []):
		for dependency in ResourceLoader.get_dependencies(scene):
			var path: String = _resolve(dependency)
			if not FileAccess.file_exists(path):
				missing.append({"scene": scene, "dependency": path})
	return missing


# A dependency is "path", or "uid::type::path", whose path counts when the id is unknown.
func _resolve(dependency: String) -> String:
	var parts: PackedStringArray = dependency.split("::")
	if not parts[0].begins_with("uid://"):
		return parts[0]
	var id: int = ResourceUID.text_to_id(parts[0])
	return ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else parts[parts.size() - 1]


func _unchanged() -> Array[String]:
	var unchanged: Array[String] = []
	var settings: Dictionary = _task.get("settings", {})
	for key in settings:
		var written: String = settings[key]
		if ProjectSettings.has_setting(key) and str(ProjectSettings.get_setting(key)) == str(str_to_var(written)):
			unchanged.append(key)
	return unchanged
