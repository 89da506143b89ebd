extends Resource
# Edits the list of autoloads, in memory, just before the engine reads it.

const AUTOLOAD: String = "BoundrunAutoload"

var task: Dictionary = {}
var _originals: Dictionary = {}


func _init() -> void:
	var file: File = File.new()
	if file.open(beside("task.json"), File.READ) == OK:
		task = JSON.parse(file.get_as_text()).result
		file.close()
	if task.has("autoload"):
		_replace("autoload/" + AUTOLOAD, task["autoload"])
		return
	# Scripts need the autoloads' names to compile, but none of their code must run.
	for property in ProjectSettings.get_property_list():
		var key: String = property["name"]
		if key.begins_with("autoload/"):
			var global: bool = str(ProjectSettings.get_setting(key)).begins_with("*")
			_replace(key, ("*" if global else "") + beside("boundrun_idle.gd"))


func restore_autoloads() -> void:
	for key in _originals:
		ProjectSettings.set_setting(key, _originals[key])


func beside(name: String) -> String:
	return (get_script() as Script).resource_path.get_base_dir().plus_file(name)


func _replace(key: String, value: String) -> void:
	_originals[key] = ProjectSettings.get_setting(key) if ProjectSettings.has_setting(key) else null
	ProjectSettings.set_setting(key, value)
