extends Resource
# Every script of this game is written in what Godot 3 and 4 have in common.

var coins: int = 10


func spend(amount: int) -> bool:
	if amount > coins:
		return false
	coins -= amount
	return true
