extends Object
# The dice, the clock and the screen of a game that is played. Its rewritten scripts call these in place of the engine's.

const FRAME_USEC: int = 16667
const MOST_FRAMES_FOR_A_THREAD: int = 60  # one that takes longer may well never end

static var mouse_mode: Input.MouseMode = Input.MOUSE_MODE_VISIBLE  # a headless engine forgets it
static var _usec: int = 1000000  # the latest reading of the clock; an engine takes about this long to start
static var _frame: int = -1  # of that reading
static var _frame_usec: int = _usec  # the first reading in that frame
static var _real_usec: int = 0  # when that was taken
static var _threads: Dictionary = {}  # by instance id, the frames that each has been at work


# Gives what randomize() is to be called on: spare dice in place of the game's.
static func for_randomize(receiver: Variant) -> Variant:
	return RandomNumberGenerator.new() if receiver is RandomNumberGenerator else receiver


static func seeded(dice: RandomNumberGenerator) -> RandomNumberGenerator:
	dice.seed = randi()
	return dice


static func watched(thread: Thread) -> Thread:
	if OS.get_thread_caller_id() == OS.get_main_thread_id():
		_threads[thread.get_instance_id()] = 0
	return thread


# A frame takes its real time while a thread is at work. Or else the game would outrun it, as it never does for a player.
static func wait_for_threads() -> void:
	var end: int = Time.get_ticks_usec() + FRAME_USEC
	for id: int in _threads.keys():
		var thread: Thread = instance_from_id(id)
		if thread == null:
			_threads.erase(id)
			continue
		_threads[id] = _threads[id] + 1 if thread.is_alive() else 0
		while thread.is_alive() and _threads[id] <= MOST_FRAMES_FOR_A_THREAD and Time.get_ticks_usec() < end:
			OS.delay_usec(200)


# The clock goes by the frames. It runs on from a frame's first reading, since a script may loop until it has moved.
static func get_ticks_usec() -> int:
	var now: int = Time.get_ticks_usec()
	if _frame != Engine.get_process_frames():
		_frame_usec = maxi(_usec, _frame_usec + (Engine.get_process_frames() - _frame) * FRAME_USEC)
		_frame = Engine.get_process_frames()
		_real_usec = now
	_usec = _frame_usec + now - _real_usec
	return _usec


static func get_ticks_msec() -> int:
	return get_ticks_usec() / 1000


# Frames would race past a thread that loads, and by a different number each time.
static func load_threaded_get_status(path: String, progress: Array = []) -> ResourceLoader.ThreadLoadStatus:
	var give_up_at: int = Time.get_ticks_msec() + 2000
	while ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS and Time.get_ticks_msec() < give_up_at:
		OS.delay_msec(1)
	return ResourceLoader.load_threaded_get_status(path, progress)


# A headless engine draws nothing, and a player would never meet the error that asking for its picture gives.
static func drawn(texture: Texture2D) -> Texture2D:
	if texture is ViewportTexture and DisplayServer.get_name() == "headless":
		return ImageTexture.create_from_image(Image.create(texture.get_width(), texture.get_height(), false, Image.FORMAT_RGBA8))
	return texture


static func get_mouse_mode() -> Input.MouseMode:
	return mouse_mode


static func set_mouse_mode(mode: Input.MouseMode) -> void:
	mouse_mode = mode


# To a headless engine, the window and the screen have no size.
static func window_get_size(_window: int = 0) -> Vector2i:
	return Engine.get_main_loop().root.size


static func screen_get_size(_screen: int = 0) -> Vector2i:
	return Vector2i(1920, 1080)
