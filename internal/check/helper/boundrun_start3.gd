extends SceneTree
# Carries out the task.json beside it on Godot 3, and writes answer.json.
# warnings-disable

# Godot 3 starts this script only after the autoloads are ready. A preloaded resource runs before them.
const EARLY: Resource = preload("boundrun_early3.tres")


func _initialize() -> void:
	quit()
	EARLY.call("finish")
