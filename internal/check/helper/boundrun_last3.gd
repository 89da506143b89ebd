extends Node
# As the last autoload of a check, takes the others out of the tree before it starts, so that they never get ready.
# warnings-disable


func _notification(what: int) -> void:
	if what == NOTIFICATION_PARENTED:
		for autoload in get_parent().get_children():
			if autoload != self:
				get_parent().remove_child(autoload)
