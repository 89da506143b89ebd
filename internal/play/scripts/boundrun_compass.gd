extends RefCounted
# Learns where each input takes the player's character, so that exploring can head for the things in the world.

const STEPS_FOR_A_GOAL: int = 8

var _hero: Variant = null
var _hero_was_at: Vector3
var _moves: Dictionary = {}  # by input, the way that it last took the hero
var _visited: Dictionary = {}  # by instance id
var _goal: Variant = null
var _steps_left: int = 0


# last_input is empty if the last step has held none, or several.
func update(world: Array, last_input: String) -> void:
	if not is_instance_valid(_hero) or not _hero.is_inside_tree():
		var heroes: Array = world.filter(func(node: Node) -> bool: return "player" in node.name.to_lower() and node.get_script() != null)
		_hero = heroes.front() if heroes else null
	elif last_input and not _place(_hero).is_equal_approx(_hero_was_at):
		_moves[last_input] = (_place(_hero) - _hero_was_at).normalized()
	if _hero == null:
		return
	_hero_was_at = _place(_hero)
	_steps_left -= 1
	if _steps_left < 0 or not is_instance_valid(_goal) or not _goal.is_inside_tree():
		_goal = _nearest_new_thing(world)
		_steps_left = STEPS_FOR_A_GOAL


# Gives 1 for an input that leads straight to the goal, down to -1, and 0 if that is not known.
func heading_of(input: String) -> float:
	if _hero == null or _goal == null:
		return 0.0
	return _moves.get(input, Vector3.ZERO).dot((_place(_goal) - _hero_was_at).normalized())


func _nearest_new_thing(world: Array) -> Node:
	var best: Node = null
	var least_cost: float = INF
	for thing: Node in world:
		var is_apart: bool = thing != _hero and not thing.is_ancestor_of(_hero) and not _hero.is_ancestor_of(thing)
		var cost: float = _cost(thing) if is_apart else INF
		if cost < least_cost:
			best = thing
			least_cost = cost
	if best != null:
		_visited[_kind(best)] = _visited.get(_kind(best), 0) + 1
		_visited[best.get_instance_id()] = _visited.get(best.get_instance_id(), 0) + 1
	return best


func _cost(thing: Node) -> float:
	return _place(thing).distance_to(_hero_was_at) * pow(2.0, _visited.get(_kind(thing), 0) + _visited.get(thing.get_instance_id(), 0))


static func _kind(thing: Node) -> String:
	return thing.get_script().resource_path if thing.get_script() != null else thing.get_class()


static func _place(node: Node) -> Vector3:
	return node.global_position if node is Node3D else Vector3(node.global_position.x, node.global_position.y, 0)
