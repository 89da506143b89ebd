extends Object
# The dice, the clock and the pictures of a game that is played. Its rewritten scripts call these in place of the engine's.

static var _skipped_usec: int = 0


# Gives what randomize() is to be called on: spare dice in place of the game's.
static func for_randomize(receiver: Variant) -> Variant:
	return RandomNumberGenerator.new() if receiver is RandomNumberGenerator else receiver


static func seeded(dice: RandomNumberGenerator) -> RandomNumberGenerator:
	dice.seed = randi()
	return dice


# The clock keeps up with the frames, and still runs within one, since a script may loop until it has moved.
static func keep_up_with(game_usec: int) -> void:
	_skipped_usec = maxi(_skipped_usec, game_usec - Time.get_ticks_usec())


static func get_ticks_usec() -> int:
	return Time.get_ticks_usec() + _skipped_usec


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
