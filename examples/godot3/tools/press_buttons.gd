extends Node
# Presses each button of the scene that the game starts with, as one more autoload: a smoke test that gets past the
# main menu. After each press the game plays for a moment, and then the menu is opened anew.

const LEFT_ALONE: Array = ["Quit"]  # it would end the test early
const FRAMES_PER_STEP: int = 10

var _menu: String = ""
var _frames: int = 0
var _pressed: int = 0


func _ready() -> void:
	pause_mode = PAUSE_MODE_PROCESS  # a button may pause the game


func _process(_delta: float) -> void:
	_frames += 1
	var tree: SceneTree = get_tree()
	if _frames == FRAMES_PER_STEP:
		_menu = tree.current_scene.filename
		_press_next(_buttons_in(tree.current_scene))
	elif _frames == 2 * FRAMES_PER_STEP:
		_frames = 0
		tree.paused = false
		tree.change_scene(_menu)


func _press_next(buttons: Array) -> void:
	if _pressed >= buttons.size():
		print("PRESSED %d buttons" % _pressed)
		get_tree().quit(0 if _pressed > 0 else 1)
		return
	var button: BaseButton = buttons[_pressed]
	_pressed += 1
	print("pressing ", button.name)
	if button.toggle_mode:
		button.pressed = not button.pressed
	button.emit_signal("pressed")


func _buttons_in(node: Node) -> Array:
	var buttons: Array = []
	var button: BaseButton = node as BaseButton
	if button != null and button.is_visible_in_tree() and not button.disabled and not LEFT_ALONE.has(str(button.name)):
		buttons.append(button)
	for child in node.get_children():
		buttons += _buttons_in(child)
	return buttons
