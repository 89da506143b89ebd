extends Node
# Takes the steps of the task.json beside it, and keeps a journal there. See journal.go.

const Chance := preload("boundrun_chance.gd")
const Explorer := preload("boundrun_explorer.gd")
const Fence := preload("boundrun_fence.gd")
const Hands := preload("boundrun_hands.gd")
const Screen := preload("boundrun_screen.gd")
const Sight := preload("boundrun_sight.gd")

const PREFIX: String = "[boundrun helper] "
const PATIENCE_MSEC: int = 5000  # for what is to be clicked
const MOST_NODES_LOGGED: int = 300
const MOST_CLICKABLE_NOTED: int = 40

var _dir: String = get_script().resource_path.get_base_dir()
var _task: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(_dir.path_join("task.json")))
var _tree: SceneTree = Engine.get_main_loop()
var _root: Window = _tree.root
var _hands: Hands = Hands.new(_root, _task.get("real_time", false))
var _screen: Screen = Screen.new(_root)
var _explorer: Explorer = Explorer.new(_screen, _hands, _task, _dir.path_join("memory.json"))
var _journal: FileAccess
var _entries: int = 0
var _step: int = 0
var _is_over: bool = false
var _clickable: Array = []
var _out_of_reach: Array = []  # what a click has failed on
var _noted: Dictionary = {}  # what the journal or the log needs only once


# It is the first autoload, so no script of the game's has rolled a die or reached outside.
func _init() -> void:
	seed(int(_task.seed))
	if _task.fenced:
		Fence.outside = _task.outside
		OS.set_script(Fence)
		DisplayServer.set_script(Fence)
	_size_the_window()
	_tree.node_added.connect(_on_node_added)
	_tree.node_removed.connect(_screen.remove)
	_root.child_order_changed.connect(_hide_from_the_game, CONNECT_ONE_SHOT)


# A headless one is tiny, and is made so again when the tree starts.
func _size_the_window() -> void:
	if DisplayServer.get_name() == "headless":
		_root.size = Vector2i(_window_side("width"), _window_side("height"))


static func _window_side(side: String) -> int:
	var override: int = ProjectSettings.get_setting_with_override("display/window/size/window_%s_override" % side)
	return override if override > 0 else ProjectSettings.get_setting_with_override("display/window/size/viewport_" + side)


func _hide_from_the_game() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	_root.remove_child(self)
	_root.add_child(self, false, INTERNAL_MODE_FRONT)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _task.fenced:
		OS.set_script(null)  # the singletons outlive all scripts
		DisplayServer.set_script(null)


func _enter_tree() -> void:
	_size_the_window()
	_journal = FileAccess.open(_dir.path_join("journal"), FileAccess.WRITE)
	_note("the start")


func _exit_tree() -> void:
	_is_over = true
	_explorer.save_memory(Fence.held_back)
	_hands.let_go()


func _ready() -> void:
	var failure: String = _why_scene_is_wrong()
	await _hands.wait(50)  # containers lay their controls out in the first frames
	while failure.is_empty() and _step < _task.steps.size() and not _is_over:
		_look()
		_note("step %d" % (_step + 1))
		failure = await _take(_task.steps[_step], _step == _task.steps.size() - 1)
		_step += 1 if failure.is_empty() else 0
	if _is_over:
		return
	_step = mini(_step, _task.steps.size() - 1)
	_look(_out_of_reach)
	_note("the end", {"failed": failure, "done": true})
	if not failure.is_empty():
		_log_tree()
	_ask_to_close(_root)
	_root.close_requested.emit()
	_tree.quit()


# For an id that is no scene's, the engine starts the main scene without a word.
func _why_scene_is_wrong() -> String:
	if not _task.get("scene", "").begins_with("uid://"):
		return ""
	var id: int = ResourceUID.text_to_id(_task.scene)
	return "" if ResourceUID.has_id(id) and ResourceUID.get_id_path(id) == _screen.scene() else "no scene has the id " + _task.scene


# As when a player closes the game's window, other windows and dialogs are not told.
func _ask_to_close(node: Node) -> void:
	node.notification(NOTIFICATION_WM_CLOSE_REQUEST)
	for child: Variant in node.get_children():
		if is_instance_valid(child) and not child is Window:
			_ask_to_close(child)


func _process(_delta: float) -> void:
	Chance.wait_for_threads()
	Sight.update()
	if DisplayServer.get_name() == "headless":  # it draws no frame, and a game may wait for one
		RenderingServer.frame_post_draw.emit.call_deferred()
	if _tree.current_scene != null and _is_new("tree of " + _screen.scene()):
		_look()
		_note("in " + _screen.scene())
		_log_tree()


# Gives why the step has failed, or nothing. The input of the last step may well make the game quit.
func _take(step: Dictionary, is_last: bool = false) -> String:
	var failure: String = ""
	var events: Array = []
	match step.action:
		"click":
			failure = await _aim(step)
		"press":
			failure = _find_events(step, events)
		"until":
			failure = await _wait_until(step.that, step.get("within_ms", 10000))
		"screenshot":
			failure = _take_picture(_task.shots.path_join(step.name + ".png"))
		"explore":
			await _explore(step)
	if not failure.is_empty():
		return failure
	if is_last and step.action != "wait":
		_note("the last step", {"done": true})
	match step.action:
		"click":
			await _hands.click()
		"press":
			await _hands.hold(events, step.get("hold_ms", 50))
		"brush":
			await _hands.brush(step)
		"type":
			await _hands.type(step.text)
	await _hands.wait(maxf(step.get("wait_ms", 0), 30))
	return ""


# Moves the pointer to what is to be clicked, once that is there and can take the click.
func _aim(step: Dictionary) -> String:
	if step.has("x"):
		await _hands.point_at(_hands.place_of(step.x, step.y))
		return ""
	var obstacle: String = ""
	var end: int = _hands.millis() + PATIENCE_MSEC
	while _hands.millis() < end:
		obstacle = "not there"
		for node: Variant in _find(step):
			if is_instance_valid(node):
				obstacle = await _point_at(node)
			if obstacle.is_empty():
				return ""
		await _hands.wait(50)
	_out_of_reach = _find(step)
	return 'cannot click "%s": it is %s' % [step.get("text", step.get("node")), obstacle]


func _find(step: Dictionary) -> Array:
	if step.has("text"):
		return _root.find_children("*", "BaseButton", true, false).filter(Screen.has_text.bind(step.text))
	var node: Node = (_tree.current_scene if _tree.current_scene else _root).get_node_or_null(step.node)
	return [node] if node is CanvasItem or node is Node3D else []


func _point_at(node: Node) -> String:
	if not _screen.why_not_usable(node).is_empty():
		return _screen.why_not_usable(node)
	var above: Node = node.get_parent()
	while above != null and node is Control:
		if above is ScrollContainer:
			above.ensure_control_visible(node)
		above = above.get_parent()
	if not _screen.is_on_screen(node):
		return "off the screen"
	await _hands.point_at(_screen.area_of(node).get_center())
	if not is_instance_valid(node) or not node.is_inside_tree():
		return "not there"
	if node is Control and node not in _screen.in_front([node]):
		return "behind a dialog"
	if not node.get_viewport().has_method(&"gui_get_hovered_control"):
		return ""
	return Screen.why_click_misses(node, Hands.hovered_in(node.get_viewport()))


func _find_events(step: Dictionary, events: Array) -> String:
	if step.has("key"):
		events.append(Hands.key_event(step.key))
		return "" if events[0].keycode != KEY_NONE else 'there is no key "%s"; want one such as A, Enter, Escape, Space, Left or Ctrl+S' % step.key
	for action: String in step.input if step.input is Array else [step.input]:
		if not InputMap.has_action(action):
			var own: Array = Array(InputMap.get_actions()).filter(func(each: String) -> bool: return not each.begins_with("ui_"))
			return 'there is no action "%s"; the project has: %s' % [action, ", ".join(own)]
		events.append(Hands.action_event(action))
	return ""


func _wait_until(condition: String, within_msec: float) -> String:
	var named: Dictionary = {}
	for singleton: String in Engine.get_singleton_list():
		if singleton in condition:
			named[singleton] = Engine.get_singleton(singleton)
	for autoload: Node in _root.get_children():
		if ProjectSettings.has_setting("autoload/" + autoload.name):
			named[autoload.name] = autoload
	var expression: Expression = Expression.new()
	if expression.parse("(%s)" % condition, named.keys()) != OK:  # without brackets, it drops an end that it does not understand
		return "cannot read `%s`: %s" % [condition, expression.get_error_text()]
	var end: float = _hands.millis() + within_msec
	while true:
		Engine.print_error_messages = false  # it may name a node that is yet to come
		var value: Variant = expression.execute(named.values(), _tree.current_scene if _tree.current_scene else _root, false)
		Engine.print_error_messages = true
		if value is Callable or value is Signal:
			return "`%s` names a function or a signal, which is always true; to call a function, add ()" % condition
		if value and not expression.has_execute_failed():
			return ""
		if _hands.millis() >= end:
			break
		await _hands.wait(1)
	return "`%s` was not true within %d ms%s" % [condition, within_msec, ": " + expression.get_error_text() if expression.has_execute_failed() else ""]


func _take_picture(path: String) -> String:
	RenderingServer.force_draw()
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	return "" if _root.get_texture().get_image().save_png(path) == OK else "cannot write " + path


func _explore(step: Dictionary) -> void:
	_explorer.begin(_step, step.get("seconds", 60), step.get("avoid", []))
	while _explorer.has_time():
		if _explorer.wants_new_round():
			_tree.quit()
			await _hands.wait(1000)
			return
		var choice: Dictionary = _explorer.choose(_look())
		var made: Dictionary = JSON.parse_string(JSON.stringify(choice.made))  # exactly as a file will give it
		_note("%s %s" % [made.action, choice.label], {"made": made, "label": choice.label})
		await _take(made)
	_explorer.end()


func _on_node_added(node: Node) -> void:
	_screen.add(node)
	Sight.add(node)
	_explorer.memory.reached[node.scene_file_path] = true
	if node == _tree.current_scene:
		_clickable = []
		_note("entering " + _screen.scene())
	var may_reach_outside: bool = node is BaseButton or node is HTTPRequest or node is FileDialog or node is ColorPicker
	if _task.fenced and may_reach_outside and _is_new(node.get_instance_id()):
		Fence.cut_off(node)
		if node is BaseButton:
			node.button_down.connect(_explorer.note_pressed.bind(node))


func _is_new(what: Variant) -> bool:
	var is_new: bool = not _noted.has(what)
	_noted[what] = true
	return is_new


func _look(left_out: Array = []) -> Array:
	var nodes: Array = _screen.clickable().filter(func(node: Node) -> bool: return node not in left_out)
	_clickable = nodes.slice(0, MOST_CLICKABLE_NOTED).map(Screen.label_of)
	return nodes


func _note(for_log: String, entry: Dictionary = {}) -> void:
	if _is_over:
		return
	_is_over = entry.has("failed")
	printerr(PREFIX, "#%d %s" % [_entries, for_log.replace("\n", " ")])
	entry.merge({"step": _step, "scene": _screen.scene(), "clickable": _clickable})
	_journal.store_line(JSON.stringify(entry))
	_journal.flush()
	_entries += 1


func _log_tree() -> void:
	for line: String in _root.get_tree_string_pretty().split("\n", false).slice(0, MOST_NODES_LOGGED):
		printerr(PREFIX, line)
