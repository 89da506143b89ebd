extends Resource
# The engine loads this in place of the audio bus layout, before any script of the game's. See game.go.
# It is no node, so that the game's tree looks as it always does.

const AUTOLOAD: String = "BoundrunAutoload"
const LONGEST_FRAME_MSEC: int = 1000  # the rest of a longer one is a stall, and no play
const WRITE_EVERY_MSEC: int = 50

var _script: Script = get_script()
var _dir: String = _script.resource_path.get_base_dir()
var _task: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(_dir.path_join("game.json")))
var _written_at: int = -WRITE_EVERY_MSEC
var _played: int = -1
var _deferring: int = -1


func _init() -> void:
	var _removed: Error = DirAccess.remove_absolute(_dir.path_join("game.json"))
	for move: Array in _task["moves"]:
		if DirAccess.rename_absolute(str(move[0]), str(move[1])) != OK:
			break
	ProjectSettings.set_setting("audio/buses/default_bus_layout.pc", null)
	var layout: String = ProjectSettings.get_setting_with_override("audio/buses/default_bus_layout")
	var buses: AudioBusLayout = load(layout) as AudioBusLayout if ResourceLoader.exists(layout) else null
	if buses != null:
		AudioServer.set_bus_layout(buses)
	if _task["autoload"]:
		ProjectSettings.set_setting("autoload/" + AUTOLOAD, _task["autoload"])
		ProjectSettings.set_initial_value("autoload/" + AUTOLOAD, _task["autoload"])  # so a game that saves its settings leaves it out
	_join_main_loop.call_deferred(self)  # as an argument, this object stays alive


func _join_main_loop(_kept: Resource) -> void:
	if Engine.get_main_loop() == null:  # the engine has said why
		return
	Engine.get_main_loop().set_meta("boundrun_hook", self)  # from now on it lives as long as the loop
	var tree: SceneTree = Engine.get_main_loop() as SceneTree
	if tree == null:
		if _task["autoload"]:
			push_error("the game's main loop is no SceneTree, so it has no autoloads and takes no input")
		_count_without_tree()
	elif _task["autoload"] and not tree.root.has_node(AUTOLOAD):
		tree.quit(1)
	else:
		var _connected: int = tree.process_frame.connect(_count_frame)


# Such a loop has no signal for its frames, but each frame makes the calls that were deferred before it.
# Another thread defers the next one, or it would be made at once.
func _count_without_tree() -> void:
	_count_frame()
	if _deferring >= 0:
		var _waited: Error = WorkerThreadPool.wait_for_task_completion(_deferring)
	_deferring = WorkerThreadPool.add_task(Callable(self, "call_deferred").bind("_count_without_tree"))


func _count_frame() -> void:
	var now: int = Time.get_ticks_msec()
	if now - _written_at < WRITE_EVERY_MSEC:
		return
	_played = 0 if _played < 0 else _played + mini(now - _written_at, LONGEST_FRAME_MSEC)
	_written_at = now
	if FileAccess.file_exists(_dir.path_join("quit")) and Engine.get_main_loop() is SceneTree:
		(Engine.get_main_loop() as SceneTree).quit()
	var file: FileAccess = FileAccess.open(_dir.path_join("played"), FileAccess.WRITE)
	if file != null:
		var _stored: Variant = file.call("store_string", str(_played))  # it returns nothing before 4.4
