extends Node2D


func _ready() -> void:
	print("READY with %d coins" % Purse.wallet.coins)


func _draw() -> void:
	for i in Purse.wallet.coins:
		draw_circle(Vector2(25 + 30 * i, 100), 12.0, Color(1.0, 0.8, 0.1))


func buy(price: int) -> void:
	if Purse.wallet.spend(price):
		call("queue_redraw" if has_method("queue_redraw") else "update")
