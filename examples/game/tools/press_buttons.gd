extends Node
## Presses each button of the scene that the game starts with, as one more autoload: a smoke test that gets past the
## main menu. After each press the game plays for a moment, and then the menu is opened anew.

const LEFT_ALONE: Array[StringName] = [&"Quit"]  # it would end the test early
const FRAMES_PER_STEP: int = 10


func _ready() -> void:
	await _play_a_moment()
	var menu: String = get_tree().current_scene.scene_file_path
	var pressed: int = 0
	while pressed < _buttons().size():
		_press(_buttons()[pressed])
		pressed += 1
		await _play_a_moment()
		get_tree().paused = false
		get_tree().change_scene_to_file(menu)
		await _play_a_moment()
	print("PRESSED %d buttons" % pressed)
	get_tree().quit(0 if pressed > 0 else 1)


func _play_a_moment() -> void:
	for _frame: int in FRAMES_PER_STEP:
		await get_tree().process_frame


func _buttons() -> Array[BaseButton]:
	var buttons: Array[BaseButton] = []
	for button: BaseButton in get_tree().current_scene.find_children("*", "BaseButton", true, false):
		if button.is_visible_in_tree() and not button.disabled and button.name not in LEFT_ALONE:
			buttons.append(button)
	return buttons


func _press(button: BaseButton) -> void:
	print("pressing ", button.name)
	if button.toggle_mode:
		button.button_pressed = not button.button_pressed
	button.pressed.emit()
