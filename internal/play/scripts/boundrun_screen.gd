extends RefCounted
# What a player sees: which nodes take a click now, where they are, and what they are called.

const TAKE_CLICKS: PackedStringArray = ["BaseButton", "LineEdit", "TextEdit", "Slider", "ItemList", "Tree", "TabBar", "MenuBar", "PopupMenu"]
const LONGEST_LABEL: int = 40

var actors: Dictionary = {}  # the nodes in the world that have a script or are an area, by instance id

var _root: Window
var _unsorted: Array = []  # a node's signals are connected only after it has been added
var _listeners: Dictionary = {}  # by instance id


func _init(root: Window) -> void:
	_root = root


func scene() -> String:
	var current: Node = Engine.get_main_loop().current_scene
	return current.scene_file_path if current != null else ""


# Nodes are noted as they come and go, since searching a large tree at every step would take most of the time.
func add(node: Node) -> void:
	if (node is Node2D or node is Node3D) and (node.get_script() != null or node is Area2D or node is Area3D):
		actors[node.get_instance_id()] = node
	if node is Control or node is CollisionObject2D or node is CollisionObject3D or node is PopupMenu:
		_unsorted.append(node)


func remove(node: Node) -> void:
	actors.erase(node.get_instance_id())
	_listeners.erase(node.get_instance_id())


func clickable() -> Array:
	for node: Variant in _unsorted:
		if is_instance_valid(node) and node.is_inside_tree() and _listens(node):
			_listeners[node.get_instance_id()] = node
	_unsorted.clear()
	return in_front(_listeners.values().filter(func(node: Node) -> bool: return why_not_usable(node).is_empty() and is_on_screen(node)))


# A dialog or a menu takes all input while it is open.
func in_front(nodes: Array) -> Array:
	var front: Node = _root
	for window: Window in _root.get_embedded_subwindows():
		if (window.exclusive or window.popup_window) and not window.unfocusable:
			front = window
	return nodes.filter(func(node: Node) -> bool: return node == front or front.is_ancestor_of(node))


static func _listens(node: Node) -> bool:
	if node is CollisionObject2D or node is CollisionObject3D:
		return (node.input_pickable if node is CollisionObject2D else node.input_ray_pickable) and _hears(node, &"input_event")
	for kind: String in TAKE_CLICKS:
		if node.is_class(kind):
			return true
	if node is ScrollBar or node.get_parent() is Popup and not node.owner or node.mouse_filter == Control.MOUSE_FILTER_IGNORE:
		return false
	return _hears(node, &"gui_input") or node.has_method(&"_get_drag_data") or node is RichTextLabel and _hears(node, &"meta_clicked")


static func _hears(node: Node, event: StringName) -> bool:
	return node.has_method("_" + event) or not node.get_signal_connection_list(event).is_empty() or not node.get_signal_connection_list(&"mouse_entered").is_empty()


func why_not_usable(node: Node) -> String:
	if not node.is_inside_tree() or not node.get_window().visible or not (node is Window or node.is_visible_in_tree()):
		return "hidden"
	if node is BaseButton and node.disabled:
		return "disabled"
	return "" if node.can_process() else "paused"


func is_on_screen(node: Node) -> bool:
	return _root.get_visible_rect().has_point(area_of(node).get_center())


# The area is in the coordinates of the game's screen. That of a body in the world is a point.
func area_of(node: Node) -> Rect2:
	if node is Window:
		return Rect2(node.position, node.size)
	if node is Control:
		return node.get_screen_transform() * Rect2(Vector2.ZERO, node.size)
	for child: Node in node.get_children():
		if child is CollisionShape2D or child is CollisionShape3D:
			return area_of(child)
	if node is CanvasItem:
		return Rect2(node.get_screen_transform().origin, Vector2.ZERO)
	var camera: Camera3D = node.get_viewport().get_camera_3d()
	var is_seen: bool = camera != null and camera.is_position_in_frustum(node.global_position)
	return Rect2(camera.unproject_position(node.global_position) if is_seen else -Vector2.ONE, Vector2.ZERO)


static func covers(hovered: Control, node: Node) -> bool:
	return hovered != null and hovered != node and not node.is_ancestor_of(hovered) and not hovered.is_ancestor_of(node)


# hovered is the control under the pointer. It passes a click on to its parents, up to the first that stops it.
static func why_click_misses(node: Node, hovered: Control) -> String:
	var taker: Control = hovered
	while taker != null and taker != node and taker.mouse_filter != Control.MOUSE_FILTER_STOP:
		taker = taker.get_parent_control()
	if node is BaseButton and (taker != node or node.mouse_filter == Control.MOUSE_FILTER_IGNORE):
		var is_covered: bool = hovered != null and not hovered.is_ancestor_of(node)
		return "covered by " + label_of(hovered) if is_covered else "cut off by its parent, or set to ignore the mouse"
	var is_body: bool = node is CollisionObject2D or node is CollisionObject3D
	if (node is Control and covers(hovered, node)) or (is_body and taker != null and _listens(node)):
		return "covered by " + label_of(hovered)
	return ""


# A button's text may be its own, or that of a label inside it.
static func texts_of(node: Node) -> PackedStringArray:
	var texts: PackedStringArray = []
	for part: Node in [node] + (node.find_children("*", "Label", true, false) if node is BaseButton else []):
		if part is BaseButton or part is Label:
			var text: Variant = part.get(&"text")
			if text is String and not text.strip_edges().is_empty():
				texts.append_array([part.tr(text).strip_edges(), text.strip_edges()])
	return texts


static func has_text(node: Node, wanted: String) -> bool:
	return Array(texts_of(node)).any(func(text: String) -> bool: return text.nocasecmp_to(wanted.strip_edges()) == 0)


static func label_of(node: Node) -> String:
	var texts: PackedStringArray = texts_of(node)
	return '"%s"' % texts[0].left(LONGEST_LABEL) if not texts.is_empty() else node.get_class() if "@" in node.name else str(node.name)
