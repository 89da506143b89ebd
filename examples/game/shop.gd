extends Node2D
## Shows the coins. The buttons spend them, and the action "toss" throws one away.

var _prices: ConfigFile = ConfigFile.new()


func _ready() -> void:
	_prices.load("res://prices.cfg")
	print("SHOP is open")


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("toss") and Purse.wallet.spend(1):
		print("TOSSED a coin")
		queue_redraw()


func _draw() -> void:
	for i: int in Purse.wallet.coins:
		draw_circle(Vector2(25 + 30 * i, 100), 12.0, Color.GOLD)


func buy(item: String) -> void:
	var price: int = _prices.get_value("prices", item)
	if Purse.wallet.spend(price):
		print("BOUGHT one %s" % item)
		queue_redraw()


func _on_back_pressed() -> void:
	get_tree().change_scene_to_file("res://main.tscn")
