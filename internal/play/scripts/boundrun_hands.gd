extends RefCounted
# Gives the game input as a player's mouse and keyboard do, and keeps the game's time.

signal frame_began

const FRAMES_A_SECOND: int = 60
const MOVES_IN_A_ROW: int = 8

var pressed_on: Variant = null  # the control under the pointer at the last press

var _root: Window
var _real_time: bool
var _has_let_go: bool = false
var _began_msec: int = Time.get_ticks_msec()
var _pointer: Vector2 = Vector2.ZERO  # in the window
# Before 4.3 the headless engine does not pass input on to its window.
var _must_push: bool = DisplayServer.get_name() == "headless" and Engine.get_version_info().hex < 0x040300


func _init(root: Window, real_time: bool) -> void:
	_root = root
	_real_time = real_time
	Engine.get_main_loop().process_frame.connect(frame_began.emit)


# Ends every wait when the game has quit, since the engine reports a coroutine that is still waiting as a leak.
func let_go() -> void:
	_has_let_go = true
	frame_began.emit()


func millis() -> int:
	if _has_let_go:
		return 1 << 40
	return Time.get_ticks_msec() - _began_msec if _real_time else Engine.get_process_frames() * 1000 / FRAMES_A_SECOND


func wait(length_msec: float) -> void:
	var end: float = millis() + length_msec
	while millis() < end and not _has_let_go:
		await frame_began


# Places are in the coordinates of the game's screen, which the window may show at another size.
func place_of(x: float, y: float) -> Vector2:
	return _root.get_visible_rect().size * Vector2(minf(x, 0.9999), minf(y, 0.9999))


func point_at(place: Vector2) -> void:
	var event: InputEventMouseMotion = InputEventMouseMotion.new()
	var before: Vector2 = _pointer
	_pointer = _root.get_final_transform() * place
	event.relative = _pointer - before
	event.set(&"screen_relative", event.relative)
	if DisplayServer.get_name() == "X11" and not _real_time:  # scripts ask the virtual display where the pointer is
		_root.warp_mouse(place)
	send(event)
	await wait(1)


func click() -> void:
	await hold([_mouse_button()], 30)


func brush(step: Dictionary) -> void:
	var rows: int = step.get("rows", 4)
	await point_at(place_of(step.x0, step.y0))
	_set_pressed(_mouse_button(), true)
	for row: int in rows:
		for move: int in MOVES_IN_A_ROW + 1:
			var across: float = move / float(MOVES_IN_A_ROW)
			var x: float = lerpf(step.x0, step.x1, across if row % 2 == 0 else 1 - across)
			await point_at(place_of(x, lerpf(step.y0, step.y1, row / maxf(rows - 1, 1))))
	_set_pressed(_mouse_button(), false)


func hold(events: Array, length_msec: float) -> void:
	for event: InputEvent in events:
		_set_pressed(event, true)
	await wait(maxf(length_msec, 1))
	for event: InputEvent in events:
		_set_pressed(event, false)


func type(text: String) -> void:
	for letter: String in text:
		var event: InputEventKey = key_event({"\n": "Enter", "\t": "Tab"}.get(letter, letter))
		event.unicode = letter.unicode_at(0) if letter >= " " else 0
		await hold([event], 1)


# Its key code is KEY_NONE if the name is neither a key's nor a letter.
static func key_event(key_name: String) -> InputEventKey:
	var code: int = key_name.to_upper().unicode_at(0) if key_name.length() == 1 else OS.find_keycode_from_string(key_name)
	var event: InputEventKey = InputEventKey.new()
	event.keycode = code & KEY_CODE_MASK
	event.physical_keycode = event.keycode
	event.key_label = event.keycode
	event.shift_pressed = code & KEY_MASK_SHIFT
	event.ctrl_pressed = code & KEY_MASK_CTRL
	event.alt_pressed = code & KEY_MASK_ALT
	event.meta_pressed = code & KEY_MASK_META
	if event.keycode < KEY_SPECIAL and code == event.keycode:
		event.unicode = char(code).to_lower().unicode_at(0) if code > 0 else 0
	return event


# An action is pressed through what it is bound to, since the game may look at that: by a key, if it has one.
static func action_event(action: StringName) -> InputEvent:
	for kind: String in ["InputEventKey", "InputEventMouseButton", "InputEventJoypadButton", "InputEventJoypadMotion"]:
		for bound: InputEvent in InputMap.action_get_events(action):
			if bound.is_class(kind):
				var copy: InputEvent = bound.duplicate()
				copy.device = maxi(copy.device, 0)
				if copy is InputEventKey:
					copy.keycode = maxi(copy.keycode, copy.physical_keycode)
					copy.physical_keycode = copy.physical_keycode if copy.physical_keycode else copy.keycode
				return copy
	var event: InputEventAction = InputEventAction.new()
	event.action = action
	return event


# Engines before 4.3 cannot tell.
static func hovered_in(viewport: Viewport) -> Control:
	return viewport.call(&"gui_get_hovered_control") if viewport.has_method(&"gui_get_hovered_control") else null


func send(event: InputEvent) -> void:
	if _has_let_go:
		return
	if event is InputEventMouse:
		event.position = _pointer
		event.global_position = _pointer
		event.button_mask = Input.get_mouse_button_mask()
		if event is InputEventMouseButton:
			pressed_on = hovered_in(_root) if event.pressed else pressed_on
			var bit: int = 1 << (event.button_index - 1)
			event.button_mask = event.button_mask | bit if event.pressed else event.button_mask & ~bit
	Input.parse_input_event(event)
	Input.flush_buffered_events()
	if _must_push:
		_root.push_input(event)


func _set_pressed(model: InputEvent, pressed: bool) -> void:
	var event: InputEvent = model.duplicate()
	if event is InputEventJoypadMotion:
		event.axis_value = signf(event.axis_value) if pressed else 0.0
	else:
		event.pressed = pressed
	send(event)


static func _mouse_button() -> InputEventMouseButton:
	var event: InputEventMouseButton = InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	return event
