extends Node
# Takes a picture before and after a purchase.

var _frames: int = 0


func _process(_delta: float) -> void:
	_frames += 1
	if _frames == 5:
		_save("res://shots/before.png")
		get_tree().current_scene.call("buy", 7)
	elif _frames == 10:
		_save("res://shots/after.png")
		get_tree().quit()


func _save(path: String) -> void:
	var texture: Object = get_viewport().get_texture()
	var image: Image = texture.call("get_image" if texture.has_method("get_image") else "get_data")
	if image.save_png(path) != OK:
		push_error("cannot save " + path)
