extends Resource

var coins: int = 10


func spend(amount: int) -> bool:
	if amount > coins:
		return false
	coins -= amount
	return true
