extends SceneTree
# Passes.

const Wallet: GDScript = preload("res://wallet.gd")


func _initialize() -> void:
	var wallet: Wallet = Wallet.new()
	var results: Array = [wallet.spend(4), not wallet.spend(7), wallet.coins == 6]
	print("TESTS passed=%d failed=%d" % [results.count(true), results.count(false)])
	quit()
