extends Node
## Takes a picture of the shop before and after a purchase, as one more autoload.

const Shop: GDScript = preload("res://shop.gd")


func _ready() -> void:
	await get_tree().process_frame
	get_tree().change_scene_to_file("res://shop.tscn")
	await _save_picture("before")
	(get_tree().current_scene as Shop).buy("sword")
	await _save_picture("after")
	get_tree().quit()


func _save_picture(title: String) -> void:
	var path: String = "res://shots/%s.png" % title
	await get_tree().process_frame
	await RenderingServer.frame_post_draw
	if get_viewport().get_texture().get_image().save_png(path) != OK:
		push_error("cannot save " + path)
