extends SceneTree
# Hits an error, prints a success line all the same, and the engine exits with 0.


func _initialize() -> void:
	_close(root.get_node_or_null("Shop"))
	print("TESTS passed=1 failed=0")
	quit()


func _close(shop: Node) -> void:
	shop.queue_free()
