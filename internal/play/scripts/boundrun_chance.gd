extends Object
# The dice and the clock of a game that is played. Its rewritten scripts call these in place of the engine's.

static var _skipped_usec: int = 0


static func shuffle(dice: Variant = null) -> void:
	if dice is RandomNumberGenerator:
		seeded(dice)
	elif dice != null:
		dice.randomize()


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
