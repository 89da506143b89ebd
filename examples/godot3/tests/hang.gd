extends SceneTree
# Never ends the main loop, so the engine idles for ever.


func _initialize() -> void:
	print("started")
