extends Object
# Keeps a game that is explored from reaching outside. Its rewritten scripts pass paths and hosts through here, and call
# the methods at the end in place of the engine's. The driver also gives this script to OS, for calls that are made by name.

const LOOPBACK: String = "127.0.0.1"
const NO_PROCESS: int = 0x7fffffff
const LARGEST_COPY: int = 64 << 20
const NOT_GIVEN: StringName = &"boundrun: not given"

static var outside: String  # the folder that stands in for the rest of the disk
static var held_back: Dictionary = {}
static var _lock: Mutex = Mutex.new()
static var _closed_port: int = 0


static func hold_back(what: String) -> Error:
	_lock.lock()
	held_back[what] = true
	_lock.unlock()
	return OK


# A path outside the copy and user:// leads into the stand-in, where a file that exists is copied at its first use.
static func file(receiver: Variant, method: StringName, value: Variant) -> Variant:
	if value is Resource and is_same(receiver, ResourceSaver):  # given no path, it saves to the resource's own
		var own_path: String = file(receiver, method, value.resource_path)
		if own_path != value.resource_path:
			value.take_over_path(own_path)
	if not (value is String or value is StringName) or not _is_engines(receiver, method):
		return value
	var path: String = ProjectSettings.globalize_path(value)
	var climbs: bool = ".." in String(value).replace("\\", "/").split("/")
	if path.is_relative_path() and not climbs or "://" in path:
		return value
	if path.is_relative_path():
		path = ProjectSettings.globalize_path(receiver.get_current_dir() if receiver is DirAccess else "res://").path_join(path)
	path = path.simplify_path()
	for own: String in [ProjectSettings.globalize_path("res://"), OS.get_user_data_dir(), outside]:
		if (path + "/").begins_with(own.simplify_path() + "/"):
			return path if climbs else value
	hold_back("files outside")
	var inside: String = outside.path_join(path.replace(":", ""))
	var folder: String = path if DirAccess.dir_exists_absolute(path) else path.get_base_dir()
	if DirAccess.dir_exists_absolute(folder):
		DirAccess.make_dir_recursive_absolute(outside.path_join(folder.replace(":", "")))
	var original: FileAccess = FileAccess.open(path, FileAccess.READ)
	if original != null and original.get_length() <= LARGEST_COPY and not FileAccess.file_exists(inside):
		DirAccess.copy_absolute(path, inside)
	return inside


# Every host is this machine, at a port where nothing listens. So the game finds itself offline.
static func host(receiver: Variant, method: StringName, value: Variant) -> Variant:
	if not _is_engines(receiver, method):
		return value
	hold_back("the network")
	if value is String or value is StringName:
		return "ws://%s:%d" % [LOOPBACK, closed_port()] if "://" in value or method == &"connect_to_url" or "WebSocket" in str(receiver) else LOOPBACK
	return closed_port() if (value is int or value is float) and not method.begins_with("resolve") else value


static func callable(target: Variant, guard: StringName, receiver: Variant, method: StringName) -> Variant:
	if not target is Callable or not _is_engines(receiver, method):
		return target
	return func(a: Variant = NOT_GIVEN, b: Variant = NOT_GIVEN, c: Variant = NOT_GIVEN, d: Variant = NOT_GIVEN, e: Variant = NOT_GIVEN, f: Variant = NOT_GIVEN) -> Variant:
		var arguments: Array = [a, b, c, d, e, f].filter(func(given: Variant) -> bool: return not is_same(given, NOT_GIVEN))
		for i: int in mini(2, arguments.size()):
			arguments[i] = file(receiver, method, arguments[i]) if guard == &"file" else host(receiver, method, arguments[i])
		return target.callv(arguments)


# The game's own methods may have the same names. null is a receiver that could not be told.
static func _is_engines(receiver: Variant, method: StringName) -> bool:
	if not receiver is Object:
		return receiver == null
	var kind: String = (receiver as Object).get_class()
	return kind == "GDScriptNativeClass" or ClassDB.class_has_method(kind, method)


static func closed_port() -> int:
	if _closed_port == 0:
		var server: TCPServer = TCPServer.new()
		_closed_port = server.get_local_port() if server.listen(0, LOOPBACK) == OK else 1  # a sandbox refuses all sockets
	return _closed_port


# These reach outside by themselves, with no path or host from a script.
static func cut_off(object: Object) -> Object:
	if object is HTTPRequest or object is HTTPClient:
		object.set_http_proxy(LOOPBACK, closed_port())
		object.set_https_proxy(LOOPBACK, closed_port())
	if object is HTTPRequest:
		object.request_completed.connect(hold_back.bind("the network").unbind(4))
	elif object is LinkButton:
		object.uri = ""
		object.button_down.connect(object.set_uri.bind(""))
	elif object is FileDialog:
		object.use_native_dialog = false
		object.visibility_changed.connect(object.hide, CONNECT_DEFERRED)
	elif object is ColorPicker:  # it would take a picture of the screen
		object.sampler_visible = false
	elif object.is_class("UPNP"):
		object.discover_multicast_if = LOOPBACK
	return object


static func as_object(singleton: Object) -> Object:
	return singleton


static func shell_open(_uri: String) -> Error:
	return hold_back("links")


static func shell_show_in_file_manager(_path: String, _open_folder: bool = true) -> Error:
	return hold_back("programs")


static func open_with_program(_program: String, _paths: PackedStringArray) -> Error:
	return hold_back("programs")


static func execute(_path: String, _arguments: PackedStringArray, output: Array = [], _read_stderr: bool = false, _console: bool = false) -> int:
	output.append("")
	return hold_back("programs")


static func execute_with_pipe(_path: String, _arguments: PackedStringArray, _blocking: bool = true) -> Dictionary:
	var pipe: FileAccess = FileAccess.open(OS.get_user_data_dir().path_join(".pipe"), FileAccess.WRITE_READ)
	return {"stdio": pipe, "stderr": pipe, "pid": create_instance([])}


static func create_process(_path: String, arguments: PackedStringArray, _console: bool = false) -> int:
	return create_instance(arguments)


static func create_instance(_arguments: PackedStringArray) -> int:
	hold_back("programs")
	return NO_PROCESS


static func set_restart_on_exit(_restart: bool, _arguments: PackedStringArray = []) -> void:
	hold_back("programs")


static func is_process_running(pid: int) -> bool:
	return pid == OS.get_process_id()


static func kill(pid: int) -> Error:
	if pid == OS.get_process_id():
		Engine.get_main_loop().quit()
	return OK


static func move_to_trash(path: String) -> Error:
	DirAccess.remove_absolute(file(null, &"remove", path))
	return OK


static func alert(text: String, _title: String = "") -> void:
	print(text)


static func clipboard_set(_text: String) -> void:
	hold_back("the clipboard")


static func clipboard_set_primary(text: String) -> void:
	clipboard_set(text)
