extends SceneTree
# Carries out the task.json beside it on Godot 3.

# Godot 3 starts this script only after the autoloads are ready. A preloaded resource runs before them.
const EARLY: Resource = preload("boundrun_early.tres")


func _initialize() -> void:
	EARLY.call("restore_autoloads")
	var task: Dictionary = EARLY.get("task")
	if task.has("autoload"):
		if not root.has_node(EARLY.get("AUTOLOAD")):
			quit(1)
		return
	var answer: Dictionary = {
		"unloadable": _unloadable(task.get("compile", [])),
		"missing": _missing(task.get("scenes", [])),
		"unchanged": _unchanged(task.get("settings", {})),
	}
	var file: File = File.new()
	if file.open(EARLY.call("beside", "answer.json"), File.WRITE) == OK:
		file.store_string(JSON.print(answer))
		file.close()
	quit()


func _unloadable(paths: Array) -> Array:
	var failed: Array = []
	var kept: Array = []  # so that a script is compiled once, however many use it
	for path in paths:
		var resource: Resource = load(path)
		kept.append(resource)
		if resource == null:
			failed.append(path)
	return failed


func _missing(scenes: Array) -> Array:
	var missing: Array = []
	for scene in scenes:
		for dependency in ResourceLoader.get_dependencies(scene):
			if not File.new().file_exists(dependency):
				missing.append({"scene": scene, "dependency": dependency})
	return missing


func _unchanged(settings: Dictionary) -> Array:
	var unchanged: Array = []
	for key in settings:
		if ProjectSettings.has_setting(key) and str(ProjectSettings.get_setting(key)) == str(str2var(settings[key])):
			unchanged.append(key)
	return unchanged
