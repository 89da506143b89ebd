extends Node
# Plays the real game for a moment, as one more autoload.

var _frames: int = 0


func _process(_delta: float) -> void:
	_frames += 1
	if _frames == 3:
		get_tree().current_scene.call("buy", 2)
		print("SMOKE PASS" if Purse.wallet.coins == 8 else "SMOKE FAIL")
		get_tree().quit()
