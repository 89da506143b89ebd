extends Node
## One end of an ENet connection on this machine: --role=server or --role=client.

const PORT: int = 24917

var _role: String = "server" if "--role=server" in OS.get_cmdline_user_args() else "client"


func _ready() -> void:
	var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	var result: Error = peer.create_server(PORT) if _role == "server" else peer.create_client("127.0.0.1", PORT)
	if result != OK:
		push_error("the %s cannot open its port" % _role)
		get_tree().quit(1)
		return
	multiplayer.multiplayer_peer = peer
	multiplayer.peer_connected.connect(_on_peer_connected)
	print("READY " + _role)


func _on_peer_connected(_id: int) -> void:
	print("CONNECTED " + _role)
