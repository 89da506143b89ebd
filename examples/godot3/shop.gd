extends Node2D
# Shows the coins.

var _prices: ConfigFile = ConfigFile.new()


func _ready() -> void:
	_prices.load("res://prices.cfg")
	print("SHOP is open")


func _draw() -> void:
	for i in Purse.wallet.coins:
		draw_circle(Vector2(25 + 30 * i, 100), 12.0, Color.gold)


func buy(item: String) -> void:
	var price: int = _prices.get_value("prices", item)
	if Purse.wallet.spend(price):
		print("BOUGHT one %s" % item)
		update()
