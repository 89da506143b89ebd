extends Node
## The autoload that carries the player's money from scene to scene.

const Wallet: GDScript = preload("res://wallet.gd")

var wallet: Wallet = Wallet.new()
