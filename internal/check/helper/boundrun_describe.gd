# Loads the files of a task, and describes what it loaded as plain data. It draws no conclusions, and instantiates no scene.
# Godot 3 and 4 both read this file, so it has no typed loop, and calls by name what they call differently.
# warnings-disable

enum Kind { VARIABLE, CONSTANT, FUNCTION, SIGNAL }

const KEEP_BYTES: int = 1 << 30
const ANY_NUMBER: int = 1 << 20
const VARARG: int = 16  # a flag of a method, on Godot 4
const PLAIN_TYPES: Dictionary = {1: "bool", 2: "int", 3: "float", 4: "String"}

var answer: Dictionary = {"unloadable": [], "broken": [], "scenes": {}, "types": {}, "classes": {}, "compiles_shaders": true}

var _task: Dictionary = {}
var _instantiate: String = "instance" if Engine.get_version_info()["major"] == 3 else "instantiate"
var _sound_scripts: Array = []
var _kept: Array = []  # so that each file is loaded once, however many use it
var _stand_ins: Array = []


# This comes before the engine creates the autoloads.
func prepare(task: Dictionary) -> void:
	_task = task
	_begin("starting")
	for path in task["textures"]:  # an export for another platform holds them in formats that this machine does not load
		if ClassDB.is_parent_class(task["textures"][path], "Resource"):
			_stand_in(path, ClassDB.call(_instantiate, task["textures"][path]))


func load_all() -> void:
	for path in _task["shaders"]:
		_begin("aside: compiling", path)
		_compile(_keep(path))
	for path in _task["files"]:
		_load(path)
	for path in _task["csharp"]:  # this engine may lack C#, or it may not have been built
		var script: GDScript = GDScript.new()
		script.source_code = "extends Object\n"
		if not ResourceLoader.has_cached(path) and script.reload() == OK:
			_stand_in(path, script)
	for path in _task["with_csharp"]:
		_load(path)
	_begin("aside: describing")
	if _task["describes"]:
		for path in _task["context"]:
			_describe_scene(load(path) as PackedScene)
		_describe_types()
	if _task["classes"]:
		for type in ClassDB.get_class_list():
			answer["classes"][type] = {"base": ClassDB.get_parent_class(type), "members": _members_of(type)}


# A warning goes the same way as the errors, so it keeps its place among them. See transcript.go.
func _begin(title: String, file: String = "") -> void:
	push_warning("[boundrun helper] %s | %s" % [title, file])


func _stand_in(path: String, resource: Resource) -> void:
	resource.take_over_path(path)
	_stand_ins.append(resource)


func _keep(path: String) -> Resource:
	if OS.get_static_memory_usage() > KEEP_BYTES:
		_kept.clear()
	var resource: Resource = load(path)
	if resource == null:
		answer["unloadable"].append(path)
	_kept.append(resource)
	return resource


func _load(path: String) -> void:
	_begin("loading", path)
	var resource: Resource = _keep(path)
	_sort_script(resource)
	if _task["describes"]:
		_describe_scene(resource as PackedScene)
	for part_path in _task["built_in"].get(path, []) + ([path] if resource is Shader else []):
		if ResourceLoader.has_cached(part_path):  # a part that nothing uses is gone
			_begin("aside: compiling", part_path)
			var part: Resource = load(part_path)
			_sort_script(part)
			_compile(part)


func _sort_script(resource: Resource) -> void:
	if resource is GDScript and resource.call("can_" + _instantiate):
		_sound_scripts.append(resource)
	elif resource is GDScript:
		answer["broken"].append(resource.resource_path)


# The engine's errors name no file for a shader, nor always for a built-in script, so each is compiled in a section of its own.
func _compile(code: Resource) -> void:
	if code is GDScript and not code.call("can_" + _instantiate):
		code.call("reload", true)
	elif code is Shader:
		answer["compiles_shaders"] = _parameters_of(_probe()).has("probe")
		code.set("code", code.get("code"))
		_parameters_of(code)


func _probe() -> Shader:
	var probe: Shader = Shader.new()
	probe.code = "shader_type canvas_item; uniform float probe;"
	return probe


func _parameters_of(shader: Shader) -> Array:
	var material: ShaderMaterial = ShaderMaterial.new()
	material.shader = shader
	var names: Array = []
	for property in material.get_property_list():
		names.append(property["name"].get_file())
	return names


func _describe_scene(scene: PackedScene) -> void:
	if scene == null or answer["scenes"].has(scene.resource_path):
		return
	var outline: Dictionary = {"nodes": [], "connections": [], "paths_with_ids": []}
	answer["scenes"][scene.resource_path] = outline
	var state: SceneState = scene.get_state()
	for index in state.get_node_count():
		outline["nodes"].append(_describe_node(state, index))
	for index in state.get_connection_count():
		outline["connections"].append(_describe_connection(state, index))
	var bundled: Dictionary = scene.get("_bundled")
	for index in bundled.get("id_paths", []).size():  # from 4.6 the engine finds these nodes also once they are renamed
		if bundled["id_paths"][index].size() > 0:
			outline["paths_with_ids"].append(str(bundled["node_paths"][index]))


func _describe_connection(state: SceneState, index: int) -> Dictionary:
	return {
		"from": str(state.get_connection_source(index)),
		"signal": state.get_connection_signal(index),
		"to": str(state.get_connection_target(index)),
		"method": state.get_connection_method(index),
	}


func _describe_node(state: SceneState, index: int) -> Dictionary:
	var type: String = state.get_node_type(index)
	var node: Dictionary = {"name": state.get_node_name(index), "parent": str(state.get_node_path(index, true)), "type": type}
	answer["types"][type] = type
	if state.is_node_instance_placeholder(index):
		node["placeholder"] = state.get_node_instance_placeholder(index)
	var instance: PackedScene = state.get_node_instance(index)
	if instance != null:
		node["instance"] = instance.resource_path
		_describe_scene(instance)
	for property in state.get_node_property_count(index):
		_describe_property(node, state.get_node_property_name(index, property), [state.get_node_property_value(index, property)])
	return node


# The value comes in an array, since Godot 3 has no type for any value.
func _describe_property(node: Dictionary, name: String, value: Array) -> void:
	if name == "script":
		node["script"] = value[0].resource_path if value[0] is Script else ""
		node["false_script"] = value[0] != null and not value[0] is Script
	elif name == "unique_name_in_owner":
		node["unique"] = value == [true]


# The members have the form of Declaration in script.go.
func _members_of(type: String) -> Dictionary:
	var members: Dictionary = {}
	for each in ClassDB.class_get_signal_list(type, true):
		members[each["name"]] = _describe_signal(each["args"])
	for method in ClassDB.class_get_method_list(type, true):
		var count: int = method["args"].size()
		var takes: Dictionary = {"min": count - method["default_args"].size(), "max": ANY_NUMBER if method["flags"] & VARARG else count}
		if method["flags"] & METHOD_FLAG_VIRTUAL == 0:  # one such as _ready is there only if a script defines it
			members[method["name"]] = {"kind": Kind.FUNCTION, "parameters": takes}
	return members


func _describe_signal(arguments: Array) -> Dictionary:
	var passed: Array = []
	for argument in arguments:
		passed.append({"type": PLAIN_TYPES.get(argument["type"], argument["class_name"])})
	return {"kind": Kind.SIGNAL, "parameters": {"max": passed.size(), "each": passed}}


func _describe_types() -> void:
	for type in answer["types"]:
		var is_for_the_editor: bool = "Editor" in type or type.ends_with("Dialog")
		if not ClassDB.class_exists(type) or not (is_for_the_editor or ClassDB.call("can_" + _instantiate, type)):
			answer["types"][type] = _class_created_for(type)


# The type may be an old name of the class.
func _class_created_for(type: String) -> String:
	var object: Object = null if type == "" else ClassDB.call(_instantiate, type)
	return "" if object == null else object.get_class()
