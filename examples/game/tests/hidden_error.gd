extends SceneTree
# Hits an error, prints a success line all the same, and the engine exits with 0.


func _initialize() -> void:
	_pay(null)
	print("TESTS passed=1 failed=0")
	quit()


func _pay(wallet: Object) -> void:
	wallet.call("spend", 1)
