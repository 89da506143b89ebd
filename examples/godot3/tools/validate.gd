extends SceneTree
# A data validator. Its gate expects the last line, so an early exit cannot pass.


func _initialize() -> void:
	var prices: ConfigFile = ConfigFile.new()
	var valid: bool = prices.load("res://prices.cfg") == OK
	for item in prices.get_section_keys("prices"):
		if prices.get_value("prices", item) <= 0:
			push_error("%s must cost something" % item)
			valid = false
	if valid:
		print("DATA OK")
	quit()
