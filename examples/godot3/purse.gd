extends Node

const Wallet: GDScript = preload("res://wallet.gd")

var wallet: Wallet = Wallet.new()
