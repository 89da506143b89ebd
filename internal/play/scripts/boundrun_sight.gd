extends Object
# Tells the game's VisibleOnScreenNotifiers what is in view. A headless engine never does, since that is part of drawing.

const NOTIFIERS_A_FRAME: int = 100  # on average; with more, frames are skipped
const ENABLED_MODES: Array[Node.ProcessMode] = [Node.PROCESS_MODE_INHERIT, Node.PROCESS_MODE_ALWAYS, Node.PROCESS_MODE_WHEN_PAUSED]

static var _in_view: Dictionary = {}  # by instance id


static func add(node: Node) -> void:
	if (node is VisibleOnScreenNotifier2D or node is VisibleOnScreenNotifier3D) and DisplayServer.get_name() == "headless":
		_in_view[node.get_instance_id()] = false


static func is_on_screen(node: Variant) -> bool:
	return node.is_on_screen() or _in_view.get(node.get_instance_id(), false)


static func update() -> void:
	if Engine.get_process_frames() % (1 + _in_view.size() / NOTIFIERS_A_FRAME) != 0:
		return
	for id: int in _in_view.keys():
		var node: Node = instance_from_id(id)
		if node == null or not node.is_inside_tree():
			_in_view.erase(id)
		elif _in_view[id] != (node.is_visible_in_tree() and _is_in_view(node)):
			_in_view[id] = not _in_view[id]
			_notify(node, _in_view[id])


static func _notify(node: Node, is_seen: bool) -> void:
	var is_enabler: bool = node is VisibleOnScreenEnabler2D or node is VisibleOnScreenEnabler3D
	if is_enabler and node.has_node(node.enable_node_path):
		node.get_node(node.enable_node_path).process_mode = ENABLED_MODES[node.enable_mode] if is_seen else Node.PROCESS_MODE_DISABLED
	node.emit_signal(&"screen_entered" if is_seen else &"screen_exited")


static func _is_in_view(node: Node) -> bool:
	if node is Node2D:
		return node.get_viewport_rect().intersects(node.get_global_transform_with_canvas() * node.rect, true)
	var camera: Camera3D = node.get_viewport().get_camera_3d()
	var box: AABB = node.global_transform * node.aabb
	var reaches_past: Callable = func(side: Plane) -> bool: return side.distance_to(box.get_center()) <= side.normal.abs().dot(box.size / 2)
	return camera != null and camera.get_frustum().all(reaches_past)
