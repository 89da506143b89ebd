extends RefCounted
# Makes up the steps of exploring, one at a time. It gives no input itself, so its steps lead to the same place again.

const Hands := preload("boundrun_hands.gd")
const Screen := preload("boundrun_screen.gd")
const LEAVING: String = "(?i)quit|exit|back|close|cancel|menu|return|leave|give up"
const HOLDS_MSEC: PackedInt32Array = [50, 50, 150, 300, 600, 1200]
const WORDS: PackedStringArray = ["Ann", "7", "a longer name"]

var tries: Dictionary  # by target
var avoid: Array = []  # targets, texts and names of nodes

var _root: Window
var _screen: Screen
var _dice: RandomNumberGenerator = RandomNumberGenerator.new()
var _leaving: RegEx = RegEx.create_from_string(LEAVING)
var _named_inputs: Array
var _targets: Dictionary = {}  # by instance id
var _next: Array[Dictionary] = []


func _init(root: Window, screen: Screen, task: Dictionary) -> void:
	_root = root
	_screen = screen
	_dice.seed = hash([task.seed, task.memory.avoided])
	tries = task.memory.tries
	_named_inputs = task.inputs if task.inputs else []


# Gives a choice: the step that it has "made", its "target" and "label", and for a click the "node".
func choose(clickable: Array) -> Dictionary:
	if not _next.is_empty():
		return _next.pop_front()
	var barred: Array = clickable.filter(_is_avoided)
	var choices: Array[Dictionary] = []
	for node: Node in clickable:
		if node is PopupMenu:
			choices.append_array(_items_of(node))
		elif node not in barred:
			choices.append({"node": node, "target": target_of(node), "label": Screen.label_of(node), "area": _screen.area_of(node)})
	var is_in_play: bool = choices.is_empty() or _is_in_play()
	for choice: Dictionary in choices:
		choice.weight = _appeal(choice) * (1.0 if is_in_play else 30.0)
	var inputs: Array[Dictionary] = _inputs(barred)
	for input: Dictionary in inputs:
		input.weight = (3.0 if tries.get(input.target, 0) == 0 else 1.0) * (0.2 if input.is_rare else 1.0) / sqrt(inputs.size())
	choices.append_array(inputs)
	choices.append({"target": "the screen", "label": "the screen", "area": _root.get_visible_rect(), "weight": 0.3})
	var chosen: Dictionary = _draw(choices.filter(func(choice: Dictionary) -> bool: return choice.target not in avoid))
	if chosen.has("area"):
		chosen.made = _use_mouse(chosen, barred)
	elif chosen.has("step"):
		chosen.made = _press(chosen, inputs)
	else:
		chosen = {"made": {"action": "wait", "wait_ms": 200}, "target": "", "label": "nothing"}
	return chosen


# A click that something else has taken counts for less. So does one on a control that has many places.
func count(choice: Dictionary, has_hit: bool) -> float:
	var node: Variant = choice.get("node")
	var has_places: bool = is_instance_valid(node) and node is Control and not (node is BaseButton or node is LineEdit)
	tries[choice.target] = tries.get(choice.target, 0.0) + (0.34 if has_places or not has_hit else 1.0)
	tries[_kind_of(choice.target)] = tries.get(_kind_of(choice.target), 0.0) + (1.0 if _kind_of(choice.target) != choice.target else 0.0)
	return tries[choice.target]


# The engine numbers the nodes that a script has made, and differently each time. Their places stay the same.
func target_of(node: Node) -> String:
	if node == _root:
		return ""
	var id: int = node.get_instance_id()
	if not _targets.has(id):
		_targets[id] = "%s/%s%s" % [target_of(node.get_parent()), node.get_index(true) if "@" in node.name else node.name, node.scene_file_path.get_file()]
	return _targets[id] + (Screen.label_of(node) if node is BaseButton else "")


# Controls that differ only in a number, as the cells of a board do, are of one kind.
static func _kind_of(target: String) -> String:
	return "".join(Array(target.get_slice('"', 0).split()).filter(func(letter: String) -> bool: return not letter.is_valid_int()))


func _appeal(choice: Dictionary) -> float:
	var tried: float = tries.get(choice.target, 0.0)
	var appeal: float = 8.0 / pow(1.0 + 2.0 * tried, 3.0) / (1.0 + tries.get(_kind_of(choice.target), 0.0) / 8.0)
	return appeal * 0.01 if _leaving.search(choice.label) else appeal


func _draw(choices: Array) -> Dictionary:
	var left: float = _dice.randf() * choices.reduce(func(sum: float, choice: Dictionary) -> float: return sum + choice.weight, 0.0)
	for choice: Dictionary in choices:
		left -= choice.weight
		if left <= 0.0:
			return choice
	return {}


func _is_avoided(node: Node) -> bool:
	return avoid.any(func(what: String) -> bool: return what == node.name or what == target_of(node) or Screen.has_text(node, what))


# In a menu, time is better spent on its controls than on keys.
func _is_in_play() -> bool:
	for kind: String in ["CollisionObject2D", "CollisionObject3D", "AnimatedSprite2D", "Sprite2D"]:
		for node: Node in _root.find_children("*", kind, true, false):
			if node.get_script() != null and node.can_process() and node.is_visible_in_tree():
				return true
	return false


func _items_of(menu: PopupMenu) -> Array[Dictionary]:
	var heights: Array = range(menu.item_count).map(func(i: int) -> float: return 0.3 if menu.is_item_separator(i) else 1.0)
	var area: Rect2 = _screen.area_of(menu).grow(-4)
	var row: float = area.size.y / heights.reduce(func(sum: float, height: float) -> float: return sum + height, 0.01)
	var items: Array[Dictionary] = []
	for i: int in menu.item_count:
		area.size.y = row * heights[i]
		if not menu.is_item_separator(i) and not menu.is_item_disabled(i) and menu.get_item_text(i) not in avoid:
			var middle: Rect2 = Rect2(area.get_center(), Vector2.ZERO)
			items.append({"target": "%s/%d" % [target_of(menu), i], "label": '"%s"' % menu.get_item_text(i), "area": middle})
		area.position.y += area.size.y
	return items


# The project's actions, and the keys and built-in actions that its scripts name. None may work a control that is avoided.
func _inputs(barred: Array) -> Array[Dictionary]:
	var has_focus: bool = barred.any(func(node: Node) -> bool: return node is Control and node.has_focus())
	var is_hovered: bool = barred.any(func(node: Node) -> bool: return node is BaseButton and node.is_hovered())
	var inputs: Array[Dictionary] = []
	for action: String in InputMap.get_actions():
		if not action.begins_with("ui_") or action in _named_inputs or action in ["ui_accept", "ui_cancel"]:
			var is_rare: bool = _leaving.search(action) and "back" not in action or "pause" in action or "res" in action.left(3)
			inputs.append({"step": {"input": action}, "target": action, "is_rare": is_rare, "event": Hands.action_event(action)})
	for constant: String in _named_inputs:
		var key: String = constant.trim_prefix("KEY_").capitalize().replace("F ", "F")
		if constant.begins_with("KEY_") and Hands.key_event(key).keycode != KEY_NONE:
			inputs.append({"step": {"key": key}, "target": key, "is_rare": key == "Escape", "event": Hands.key_event(key)})
	return inputs.filter(func(input: Dictionary) -> bool:
		input.label = input.target
		var works_barred: bool = is_hovered if input.event is InputEventMouse else has_focus and input.event.is_action(&"ui_accept")
		return not works_barred and input.target not in avoid)


func _press(input: Dictionary, all: Array[Dictionary]) -> Dictionary:
	var step: Dictionary = {"action": "press", "hold_ms": HOLDS_MSEC[_dice.randi() % HOLDS_MSEC.size()], "wait_ms": 30}
	step.merge(input.step)
	var other: Dictionary = all[_dice.randi() % all.size()]
	var are_known: bool = tries.has(input.target) and tries.has(other.target) and not other.is_rare and not input.is_rare
	if are_known and other != input and step.has("input") and other.step.has("input"):
		step.input = [step.input, other.step.input]  # as for a jump while running
	return step


func _use_mouse(choice: Dictionary, barred: Array) -> Dictionary:
	var node: Node = choice.get("node")
	var is_whole: bool = node is BaseButton or node is LineEdit
	var place: Vector2 = choice.area.get_center() if is_whole else _somewhere_in(choice.area)
	if barred.any(func(other: Node) -> bool: return _screen.area_of(other).grow(1).has_point(place)):
		return {"action": "wait", "wait_ms": 30}
	if node is LineEdit or node is TextEdit:
		var text: String = WORDS[_dice.randi() % WORDS.size()] + "\n"
		_next.append({"made": {"action": "type", "text": text, "wait_ms": 100}, "target": choice.target, "label": choice.label})
	var from: Vector2 = _fraction(place)
	if is_whole or choice.label.begins_with('"') or _dice.randf() < 0.5:
		return {"action": "click", "x": snappedf(from.x, 0.0001), "y": snappedf(from.y, 0.0001), "wait_ms": 150}
	var to: Vector2 = _fraction(_somewhere_in(_root.get_visible_rect()))
	return {"action": "brush", "x0": snappedf(from.x, 0.0001), "y0": snappedf(from.y, 0.0001), "x1": snappedf(to.x, 0.01), "y1": snappedf(to.y, 0.01), "rows": 3, "wait_ms": 50}


func _somewhere_in(area: Rect2) -> Vector2:
	return area.position + area.size * Vector2(_dice.randf_range(0.05, 0.95), _dice.randf_range(0.05, 0.95))


func _fraction(place: Vector2) -> Vector2:
	return (place / _root.get_visible_rect().size).clamp(Vector2.ZERO, Vector2.ONE)
