extends "boundrun_describe.gd"
# Adds what only Godot 4 can tell.

const SETTINGS: String = "debug/gdscript/warnings/"
const WARN: int = 1
const FAIL: int = 2
const APPEND_SOURCE: int = 16  # a flag of a connection, from 4.5
# An error of our own, after which the engine still lists the warnings, and runs no static initialiser.
const STOP: String = "\nvar boundrun_stop: int = boundrun_stops_here\n"


func finish() -> String:
	load_all()
	answer["loaded_extensions"] = GDExtensionManager.get_loaded_extensions()
	answer["actions"] = InputMap.get_actions()
	answer["ids"] = {}
	for text in _task["ids"]:
		if ResourceUID.has_id(ResourceUID.text_to_id(text)):
			answer["ids"][text] = ResourceUID.get_id_path(ResourceUID.text_to_id(text))
	if _task["warnings"]:
		_print_warnings()
	_begin("aside: ending")  # the autoloads leak
	return JSON.stringify(answer, "", false)


func _members_of(type: String) -> Dictionary:
	var members: Dictionary = {}
	for name in ClassDB.class_get_integer_constant_list(type, true) + ClassDB.class_get_enum_list(type, true):
		members[name] = {"kind": Kind.CONSTANT}
	for property in ClassDB.class_get_property_list(type, true):
		if property["usage"] & (PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP | PROPERTY_USAGE_CATEGORY) == 0:
			members[property["name"]] = {"kind": Kind.VARIABLE}
	members.merge(super(type), true)
	return members


func _describe_connection(state: SceneState, index: int) -> Dictionary:
	var connection: Dictionary = super(state, index)
	var sources: int = int(state.get_connection_flags(index) & APPEND_SOURCE != 0)
	connection["added"] = state.get_connection_binds(index).size() + sources - state.get_connection_unbinds(index)
	connection["unbinds"] = state.get_connection_unbinds(index) > 0
	return connection


func _describe_property(node: Dictionary, name: String, value: Array) -> void:
	super(node, name, value)
	if value[0] is SpriteFrames:
		_add_animations(node, "", value[0].get_animation_names())
	elif value[0] is Animation:
		_add_animations(node, "", [name.get_file()])
	elif value[0] is AnimationLibrary:
		_add_animations(node, name.get_slice("/", 1), value[0].get_animation_list())
	elif value[0] is Dictionary and name == "libraries":
		for library in value[0]:
			_describe_property(node, "libraries/" + str(library), [value[0][library]])


func _add_animations(node: Dictionary, library: String, names: Array) -> void:
	node["animations"] = node.get("animations", []) + names.map(func(name: String) -> String: return library.path_join(name))


# The engine tells GDScript's warnings only to a debugger, which would stop at every error. So the scripts are compiled once more,
# with each warning made an error. This comes last, since a script that had one is broken afterwards.
func _print_warnings() -> void:
	_begin("aside: warnings")
	for property in ProjectSettings.get_property_list():
		var level: Variant = ProjectSettings.get_setting(property["name"])
		if property["name"].begins_with(SETTINGS) and (is_same(level, WARN) or is_same(level, true)):  # Godot 3 had true for a level
			ProjectSettings.set_setting(property["name"], FAIL)
	for setting in ["enable", "unsafe_method_access", "unsafe_property_access"]:
		ProjectSettings.set_setting(SETTINGS + setting, FAIL)
	if ProjectSettings.has_signal("settings_changed"):  # from 4.6 the parser keeps a copy of the levels
		ProjectSettings.emit_signal("settings_changed")
	for script in _sound_scripts:
		if script.source_code.contains("static"):
			script.source_code += STOP
		script.reload(true)
