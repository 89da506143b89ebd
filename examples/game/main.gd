extends VBoxContainer
## The main menu.


func _ready() -> void:
	print("READY with %d coins" % Purse.wallet.coins)


func _on_play_pressed() -> void:
	get_tree().change_scene_to_file("res://shop.tscn")


func _on_mute_toggled(toggled_on: bool) -> void:
	AudioServer.set_bus_mute(0, toggled_on)


func _on_quit_pressed() -> void:
	get_tree().quit()
