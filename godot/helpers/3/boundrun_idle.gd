extends Node
# Stands in for an autoload during a check.
