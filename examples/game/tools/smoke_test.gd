extends Node
## Plays the real game for a moment, as one more autoload.

const Shop: GDScript = preload("res://shop.gd")


func _ready() -> void:
	await get_tree().process_frame
	get_tree().change_scene_to_file("res://shop.tscn")
	await get_tree().process_frame
	(get_tree().current_scene as Shop).buy("apple")
	print("SMOKE PASS" if Purse.wallet.coins == 8 else "SMOKE FAIL")
	get_tree().quit()
