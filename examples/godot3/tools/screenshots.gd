extends Node
# Takes a picture of the shop before and after a purchase, as one more autoload.

var _frames: int = 0


func _process(_delta: float) -> void:
	_frames += 1
	if _frames == 1:
		get_tree().change_scene("res://shop.tscn")
	elif _frames == 5:
		_save_picture("before")
		get_tree().current_scene.buy("sword")
	elif _frames == 10:
		_save_picture("after")
		get_tree().quit()


func _save_picture(title: String) -> void:
	var path: String = "res://shots/%s.png" % title
	var image: Image = get_viewport().get_texture().get_data()
	image.flip_y()
	if image.save_png(path) != OK:
		push_error("cannot save " + path)
