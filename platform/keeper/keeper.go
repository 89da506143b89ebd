// Package keeper starts the keeper process on Unix. It imports next to nothing, so that on Linux it is
// initialised early, and the keeper loads while the front is still initialising its other packages.
package keeper

// A keeper has its front's arguments. These tell it apart.
const (
	// Name is its process name on Linux.
	Name = "bound-keeper"
	// Variable, in the environment that it starts with, holds the descriptor of the pipe from its front.
	Variable = "BOUNDRUN_LIFELINE"
)
