extends RefCounted
# Makes up the steps of exploring, one at a time. It gives no input itself, so its steps lead to the same place again.

const Compass := preload("boundrun_compass.gd")
const Hands := preload("boundrun_hands.gd")
const Screen := preload("boundrun_screen.gd")
const MOST_ROUNDS: int = 8
const SHORT_ROUND_MSEC: int = 15000
const LONGEST_FAREWELL_MSEC: int = 5000  # from a click on Quit to the game's end
const WORN_OUT: float = 0.01  # the appeal of a control that has been tried a few times
const HOLDS_MSEC: PackedInt32Array = [50, 50, 150, 300, 600, 1200]
const WORDS: PackedStringArray = ["Ann", "7", "a longer name"]

# All that a round hands to the next. A target is an input or a control, named so that it is known again.
var memory: Dictionary = {"rounds": 0, "tries": {}, "promise": {}, "spent": {}, "avoided": [], "left_alone": [], "reached": {}, "held_back": {}}

var _root: Window = Engine.get_main_loop().root
var _screen: Screen
var _hands: Hands
var _memory_path: String
var _named_inputs: Array
var _compass: Compass = Compass.new()
var _dice: RandomNumberGenerator = RandomNumberGenerator.new()
var _leaving: RegEx = RegEx.create_from_string("(?i)quit|exit|back\\b|close|cancel|menu|return|leave|pause|reset|restart|escape")
var _numbers: RegEx = RegEx.create_from_string("\\d+")
var _targets: Dictionary = {}  # by instance id
var _covers: Array = []  # controls that have taken a click meant for another
var _avoid: Array = []  # targets, texts and names of nodes
var _step: String = ""  # the number of the step that explores now, or empty
var _began_msec: int = 0
var _end_msec: int = 0
var _last: Dictionary = {}
var _door: String = ""  # the target that has led to the controls in view
var _best_appeal: float = 0.0  # among the controls in view
var _play: float = 0.0  # the weight of keys, against 1 for a new control
var _play_before_door: float = 0.0
var _in_view: Array = []
var _passed_by: Dictionary = {}  # the scene of each button that was in view, and has not been tried
var _has_played: bool = false
var _suspect: Dictionary = {}  # of making the game quit


func _init(screen: Screen, hands: Hands, task: Dictionary, memory_path: String) -> void:
	_screen = screen
	_hands = hands
	_memory_path = memory_path
	_named_inputs = task.inputs if task.inputs else []
	if FileAccess.file_exists(memory_path):
		memory = JSON.parse_string(FileAccess.get_file_as_string(memory_path))
	_dice.seed = hash([task.seed, memory.rounds])


func begin(step: int, seconds: float, avoid: Array) -> void:
	_step = str(step)
	_avoid = avoid + memory.avoided
	_began_msec = _hands.millis()
	_end_msec = _began_msec + 1000 * seconds - memory.spent.get(_step, 0)


func has_time() -> bool:
	return _hands.millis() < _end_msec and memory.rounds < MOST_ROUNDS


# Many screens have no way back to the buttons that were passed by. Play itself gets all but the last part of the time.
func wants_new_round() -> bool:
	var left: int = _end_msec - _hands.millis()
	var is_due: bool = _hands.millis() - _began_msec > SHORT_ROUND_MSEC and left > SHORT_ROUND_MSEC / 2 and (left < SHORT_ROUND_MSEC or not _has_played)
	if is_due and _passed_by.values().any(func(scene: String) -> bool: return scene != _screen.scene() or _best_appeal < WORN_OUT):
		_suspect = {}
		return true
	return false


func end() -> void:
	memory.gave_up = _hands.millis() < _end_msec
	_step = ""


func save_memory(held_back: Dictionary) -> void:
	memory.held_back.merge(held_back)
	memory.rounds += 1
	memory.spent[_step] = memory.spent.get(_step, 0) + _hands.millis() - _began_msec
	if _step:
		memory.longest_round_msec = maxi(memory.get("longest_round_msec", 0), _hands.millis() - _began_msec)
	if _step and _suspect.get("target"):
		memory.avoided.append(_suspect.target)
		memory.left_alone.append(_suspect.label)
	FileAccess.open(_memory_path, FileAccess.WRITE).store_string(JSON.stringify(memory))


# A key or a stray click may work a button too.
func note_pressed(button: BaseButton) -> void:
	if button.is_inside_tree():
		_note_suspect(_target_of(button), Screen.label_of(button))


# It is the last thing tried, unless a button that says so was pressed just before.
func _note_suspect(target: String, label: String, is_pressed: bool = true) -> void:
	var says_quit: bool = is_pressed and ("quit" in label.to_lower() or "exit" in label.to_lower())
	if says_quit or _hands.millis() > _suspect.get("until", 0):
		_suspect = {"target": target, "label": label, "until": _hands.millis() + LONGEST_FAREWELL_MSEC if says_quit else -1}


# Gives the step that it has "made", and a "label" for what that aims at.
func choose(clickable: Array) -> Dictionary:
	if _learn_from_last():
		_last = {"made": {"action": "type", "text": WORDS[_dice.randi() % WORDS.size()] + "\n"}, "label": _last.label, "target": _last.target}
		return _last
	var barred: Array = clickable.filter(_is_avoided)
	var choices: Array[Dictionary] = []
	for node: Node in clickable:
		if node is PopupMenu:
			choices.append_array(_items_of(node))
		elif node not in barred:
			choices.append({"node": node, "target": _target_of(node), "label": Screen.label_of(node), "area": _screen.area_of(node)})
	_covers = _covers.filter(func(cover: Variant) -> bool: return is_instance_valid(cover))
	var covers: Array = _covers.filter(func(cover: Control) -> bool: return _screen.why_not_usable(cover) != "hidden")
	var covered: Array = covers.map(_screen.area_of)
	for choice: Dictionary in choices:
		choice.weight = _appeal(choice)
		if choice.get("node") is BaseButton and choice.weight > 0.5 and choice.target not in memory.tries:
			_passed_by[choice.target] = _screen.scene()
		for i: int in covers.size() if choice.has("node") else 0:
			if covered[i].has_point(choice.area.get_center()) and _lies_over(covers[i], choice.node):
				choice.weight *= 0.01
	var inputs: Array[Dictionary] = _inputs(barred)
	var has_keys: bool = inputs.any(func(input: Dictionary) -> bool: return not input.is_rare and not input.event is InputEventMouse)
	var world: Array = _screen.actors.values() if has_keys else []
	var is_in_play: bool = choices.is_empty() or world.any(_is_live)
	_compass.update(world, _last.target if _last.has("step") and not _last.made.get("input") is Array else "")
	_has_played = _has_played or (is_in_play and _hands.millis() - _began_msec > SHORT_ROUND_MSEC / 3)  # and is no opening
	var play: float = 1.0 if is_in_play else 0.01  # a menu's time is better spent on its controls
	_note_promise(choices, play)

	for input: Dictionary in inputs:
		var share_of_kind: float = (1.0 + memory.tries.get(input.target, 0.0)) / (1.0 + memory.tries.get(_kind_of(input.target), 0.0))
		input.weight = play * share_of_kind * (3.0 if input.target in memory.tries else 20.0) * (0.1 if input.is_rare else 1.0) / inputs.size()
		input.weight *= pow(4.0, _compass.heading_of(input.target))
	choices.append({"target": "the screen", "label": "the screen", "area": _root.get_visible_rect(), "weight": maxf(0.2 * play, 0.01)})
	_last = _draw((choices + inputs).filter(func(choice: Dictionary) -> bool: return choice.target not in _avoid))
	_last.made = _use_mouse(_last, barred) if _last.has("area") else _press(_last, inputs) if _last.has("step") else {"action": "wait"}
	_note_suspect(_last.target, _last.label, not _last.has("node"))
	return _last


# Counts the last choice, and reports whether it has put the cursor into a field.
func _learn_from_last() -> bool:
	if _last.is_empty():
		return false
	var node: Node = _last.node if is_instance_valid(_last.get("node")) else null
	var has_missed: bool = node != null and is_instance_valid(_hands.pressed_on) and Screen.covers(_hands.pressed_on, node)
	if has_missed and _hands.pressed_on not in _covers:
		_covers.append(_hands.pressed_on)
	_passed_by.erase(_last.target)
	var has_many_places: bool = node is Control and not (node is BaseButton or node is LineEdit or node is Range)
	memory.tries[_last.target] = memory.tries.get(_last.target, 0.0) + (0.2 if has_missed else 0.5 if has_many_places else 1.0)
	memory.tries[_kind_of(_last.target)] = memory.tries.get(_kind_of(_last.target), 0.0) + 1.0
	return (node is LineEdit or node is TextEdit) and node.has_focus()


# The engine numbers the nodes that a script has made, and differently each time. Their places stay the same.
func _target_of(node: Node) -> String:
	if node == _root:
		return ""
	var id: int = node.get_instance_id()
	if not _targets.has(id):
		_targets[id] = "%s/%s%s" % [_target_of(node.get_parent()), node.get_index(true) if "@" in node.name else node.name, node.scene_file_path.get_file()]
	return _targets[id] + (_numbers.sub(Screen.label_of(node), "", true) if node is BaseButton else "")


# Controls that differ only in a number, as the cells of a board do, are of one kind.
func _kind_of(target: String) -> String:
	return "kind " + _numbers.sub(target, "", true)


# What is new comes first, then what has led to something new. What leaves a screen waits its turn.
func _appeal(choice: Dictionary) -> float:
	var tries: float = memory.tries.get(choice.target, 0.0) + (1.0 if _leaving.search(choice.label) else 0.0)
	var appeal: float = pow(1.0 + tries, -4.0) / (1.0 + memory.tries.get(_kind_of(choice.target), 0.0) / 4.0)
	return maxf(appeal, memory.promise.get(choice.target, 0.0) / (1.0 + tries / 4.0))


static func _lies_over(cover: Control, node: Node) -> bool:
	if not node is Control or not Screen.covers(cover, node):
		return not node is Control
	var layers: Array = [cover, node].map(func(item: Control) -> int: return item.get_canvas_layer_node().layer if item.get_canvas_layer_node() else 0)
	return layers[0] > layers[1] or layers[0] == layers[1] and cover.is_greater_than(node)


func _note_promise(choices: Array[Dictionary], play: float) -> void:
	var in_view: Array = choices.map(func(choice: Dictionary) -> String: return choice.target)
	if in_view != _in_view and _last.has("area"):
		_door = _last.target
		_play_before_door = _play
	_in_view = in_view
	_play = play
	_best_appeal = choices.reduce(func(best: float, choice: Dictionary) -> float: return maxf(best, choice.weight), 0.0)
	memory.promise[_door] = 0.4 * maxf(_best_appeal, play - _play_before_door)


func _draw(choices: Array) -> Dictionary:
	var left: float = _dice.randf() * choices.reduce(func(sum: float, choice: Dictionary) -> float: return sum + choice.weight, 0.0)
	for choice: Dictionary in choices:
		left -= choice.weight
		if left <= 0.0:
			return choice
	return {"target": "", "label": "nothing"}


func _is_avoided(node: Node) -> bool:
	return _avoid.any(func(what: String) -> bool: return what == node.name or what == _target_of(node) or Screen.has_text(node, what))


static func _is_live(node: Node) -> bool:
	var acts: bool = node.is_physics_processing() or node.is_processing() or node.is_processing_unhandled_input()
	return acts and node.can_process() and node.is_visible_in_tree()


func _items_of(menu: PopupMenu) -> Array[Dictionary]:
	var heights: Array = range(menu.item_count).map(func(i: int) -> float: return 0.3 if menu.is_item_separator(i) else 1.0)
	var area: Rect2 = _screen.area_of(menu).grow(-4)
	var row: float = area.size.y / heights.reduce(func(sum: float, height: float) -> float: return sum + height, 0.01)
	var items: Array[Dictionary] = []
	for i: int in menu.item_count:
		area.size.y = row * heights[i]
		if not menu.is_item_separator(i) and not menu.is_item_disabled(i) and menu.get_item_text(i) not in _avoid:
			var middle: Rect2 = Rect2(area.get_center(), Vector2.ZERO)
			items.append({"target": "%s/%d" % [_target_of(menu), i], "label": '"%s"' % menu.get_item_text(i), "area": middle})
		area.position.y += area.size.y
	return items


# The project's actions, and the keys and built-in actions that its scripts name. None may work a control that is avoided.
func _inputs(barred: Array) -> Array[Dictionary]:
	var has_focus: bool = barred.any(func(node: Node) -> bool: return node is Control and node.has_focus())
	var is_hovered: bool = barred.any(func(node: Node) -> bool: return node is BaseButton and node.is_hovered())
	var inputs: Array[Dictionary] = []
	for action: String in InputMap.get_actions():
		if not action.begins_with("ui_") or action in _named_inputs or action in ["ui_accept", "ui_cancel"]:
			inputs.append({"step": {"input": action}, "target": action, "event": Hands.action_event(action)})
	for constant: String in _named_inputs:
		var key: String = constant.trim_prefix("KEY_").capitalize().replace("F ", "F")
		if constant.begins_with("KEY_") and Hands.key_event(key).keycode != KEY_NONE:
			inputs.append({"step": {"key": key}, "target": key, "event": Hands.key_event(key)})
	return inputs.filter(func(input: Dictionary) -> bool:
		input.label = input.target
		input.is_rare = _leaving.search(input.target) != null and "move" not in input.target or input.target == "ui_accept" and "ui_accept" not in _named_inputs
		var works_barred: bool = is_hovered if input.event is InputEventMouse else has_focus and input.event.is_action(&"ui_accept")
		return not works_barred and input.target not in _avoid)


func _press(input: Dictionary, all: Array[Dictionary]) -> Dictionary:
	var step: Dictionary = {"action": "press", "hold_ms": HOLDS_MSEC[_dice.randi() % HOLDS_MSEC.size()], "wait_ms": 30}
	step.merge(input.step)
	var other: Dictionary = all[_dice.randi() % all.size()]
	var are_known: bool = input.target in memory.tries and other.target in memory.tries and not other.is_rare and not input.is_rare
	if are_known and _dice.randf() < 0.5 and other != input and step.has("input") and other.step.has("input"):
		step.input = [step.input, other.step.input]  # as for a jump while running
	return step


func _use_mouse(choice: Dictionary, barred: Array) -> Dictionary:
	var node: Node = choice.get("node")
	var is_whole: bool = node is BaseButton or node is LineEdit
	var place: Vector2 = choice.area.get_center() if is_whole else _somewhere_in(choice.area)
	if barred.any(func(other: Node) -> bool: return _screen.area_of(other).grow(1).has_point(place)):
		return {"action": "wait", "wait_ms": 30}
	var from: Vector2 = _fraction(place)
	if is_whole or choice.label.begins_with('"') or _dice.randf() < 0.5:
		return {"action": "click", "x": snappedf(from.x, 0.0001), "y": snappedf(from.y, 0.0001), "wait_ms": 100}
	var to: Vector2 = _fraction(_somewhere_in(_root.get_visible_rect()))
	return {"action": "brush", "x0": snappedf(from.x, 0.0001), "y0": snappedf(from.y, 0.0001), "x1": snappedf(to.x, 0.01), "y1": snappedf(to.y, 0.01), "rows": 3, "wait_ms": 50}


func _somewhere_in(area: Rect2) -> Vector2:
	return area.position + area.size * Vector2(_dice.randf_range(0.05, 0.95), _dice.randf_range(0.05, 0.95))


func _fraction(place: Vector2) -> Vector2:
	return (place / _root.get_visible_rect().size).clamp(Vector2.ZERO, Vector2.ONE)
