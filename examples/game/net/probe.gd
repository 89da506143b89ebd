extends Node
# One end of an ENet connection on this machine: --role=server or --role=client.

const PORT: int = 24917

var _role: String = "server" if "--role=server" in _arguments() else "client"
var _peer: Object = _new_peer()


func _ready() -> void:
	_peer.callv("connect", _connection("peer_connected", "_on_connected"))
	_peer.call("set_bind_ip", "127.0.0.1")
	var result: int = _peer.call("create_server", PORT) if _role == "server" else _peer.call("create_client", "127.0.0.1", PORT)
	if result != OK:
		push_error("the %s cannot open its port" % _role)
		get_tree().quit(1)
		return
	print("READY " + _role)


func _process(_delta: float) -> void:
	_peer.call("poll")


func _on_connected(_id: int) -> void:
	print("CONNECTED " + _role)


func _arguments() -> Array:
	return Array(OS.call("get_cmdline_user_args" if OS.has_method("get_cmdline_user_args") else "get_cmdline_args"))


func _new_peer() -> Object:
	if ClassDB.class_exists("ENetMultiplayerPeer"):
		return ClassDB.call("instantiate", "ENetMultiplayerPeer")
	return ClassDB.call("instance", "NetworkedMultiplayerENet")


# Godot 4 connects to a Callable, and Godot 3 to an object and a name.
func _connection(signal_name: String, method: String) -> Array:
	return [signal_name, self, method] if Engine.get_version_info()["major"] == 3 else [signal_name, get(method)]
