extends SceneTree
# Tells which of the names in task.json the engine takes, though no list of its classes has them, and writes answer.json.

# This compiles only from 4.3.
const OF_VALUES: String = """static func has(name: String) -> bool:
	return range(1, TYPE_MAX).any(func(type: int) -> bool: return type != TYPE_OBJECT and Callable.create(type_convert(null, type), name).is_valid())
"""

var _was_set: bool = false


func _initialize() -> void:
	quit()
	push_warning("[boundrun helper] aside: asking")
	var dir: String = get_script().resource_path.get_base_dir()
	var names_by_class: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(dir.path_join("task.json")))
	for type in names_by_class:
		names_by_class[type] = _methods_of_values(names_by_class[type]) if type == "" else _properties(type, names_by_class[type])
	FileAccess.open(dir.path_join("answer.json"), FileAccess.WRITE).store_string(JSON.stringify(names_by_class))


func _methods_of_values(names: Array) -> Array:
	var script: GDScript = GDScript.new()
	script.source_code = OF_VALUES
	return names.filter(Callable(script, "has")) if script.reload() == OK else names


func _properties(type: String, names: Array) -> Array:
	if not ClassDB.class_exists(type) or Engine.has_singleton(type):  # an extension's; or one of which a second crashes the engine
		return names
	var object: Object = ClassDB.instantiate(type)
	return [] if object == null else names.filter(func(name: String) -> bool: return _takes(object, name))


# Some classes, such as StandardMaterial3D, accept any name. Then it has to change the object.
func _takes(object: Object, name: String) -> bool:
	if not _accepts(object, "boundrun_nonsense"):
		return name in object or _accepts(object, name)
	return range(4).any(func(value: int) -> bool:
		var fresh: Object = ClassDB.instantiate(object.get_class())
		fresh.set(name, value)
		return var_to_str(fresh) != var_to_str(object)
	)


func _accepts(object: Object, name: String) -> bool:
	_was_set = false
	_try_to_set(object, name)
	return _was_set


# An error ends only this function.
func _try_to_set(object: Object, name: String) -> void:
	object[name] = 1
	_was_set = true
