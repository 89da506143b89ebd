extends Resource
# The engine loads this in place of the audio bus layout, before any script of the game's. See game.go.
# It is no node, so that the game's tree looks as it always does.
# warnings-disable

const AUTOLOAD: String = "BoundrunAutoload"
const LONGEST_FRAME_MSEC: int = 1000  # the rest of a longer one is a stall, and no play
const WRITE_EVERY_MSEC: int = 50

var _dir: String = (get_script() as Script).resource_path.get_base_dir()
var _written_at: int = -WRITE_EVERY_MSEC
var _played: int = -1
var _deferring: Thread = Thread.new()


func _init() -> void:
	var file: File = File.new()
	file.open(_dir.plus_file("game.json"), File.READ)
	var task: Dictionary = JSON.parse(file.get_as_text()).result
	file.close()
	Directory.new().remove(_dir.plus_file("game.json"))
	for move in task["moves"]:
		if Directory.new().rename(move[0], move[1]) != OK:
			break
	ProjectSettings.set_setting("audio/default_bus_layout", task["layout"])
	var buses: AudioBusLayout = load(task["layout"]) as AudioBusLayout if ResourceLoader.exists(task["layout"]) else null
	if buses != null:
		AudioServer.set_bus_layout(buses)
	if task["autoload"]:
		ProjectSettings.set_setting("autoload/" + AUTOLOAD, task["autoload"])
		ProjectSettings.set_initial_value("autoload/" + AUTOLOAD, task["autoload"])  # so a game that saves its settings leaves it out
	call_deferred("_join_main_loop", task["autoload"], self)  # as an argument, this object stays alive


func _join_main_loop(autoload: String, _kept: Resource) -> void:
	if Engine.get_main_loop() == null:  # the engine has said why
		return
	Engine.get_main_loop().set_meta("boundrun_hook", self)  # from now on it lives as long as the loop
	var tree: SceneTree = Engine.get_main_loop() as SceneTree
	if tree == null:
		if autoload:
			push_error("the game's main loop is no SceneTree, so it has no autoloads")
		_count_without_tree()
	elif autoload and not tree.root.has_node(AUTOLOAD):
		tree.quit(1)
	else:
		tree.connect("idle_frame", self, "_count_frame")


# Such a loop has no signal for its frames, but each frame makes the calls that were deferred before it.
# Another thread defers the next one, or it would be made at once.
func _count_without_tree() -> void:
	_count_frame()
	if _deferring.is_active():
		_deferring.wait_to_finish()
	_deferring.start(self, "call_deferred", "_count_without_tree")


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _deferring.is_active():
		_deferring.wait_to_finish()


func _count_frame() -> void:
	var now: int = OS.get_ticks_msec()
	if now - _written_at < WRITE_EVERY_MSEC:
		return
	_played = 0 if _played < 0 else _played + int(min(now - _written_at, LONGEST_FRAME_MSEC))
	_written_at = now
	var file: File = File.new()
	if file.file_exists(_dir.plus_file("quit")) and Engine.get_main_loop() is SceneTree:
		(Engine.get_main_loop() as SceneTree).quit()
	if file.open(_dir.plus_file("played"), File.WRITE) == OK:
		file.store_string(str(_played))
