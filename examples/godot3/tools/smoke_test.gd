extends Node
# Plays the real game for a moment, as one more autoload.


func _ready() -> void:
	yield(get_tree(), "idle_frame")
	get_tree().change_scene("res://shop.tscn")
	yield(get_tree(), "idle_frame")
	get_tree().current_scene.buy("apple")
	print("SMOKE PASS" if Purse.wallet.coins == 8 else "SMOKE FAIL")
	get_tree().quit()
