package layout

// PublishFence orders the stores that initialise an object before the one that shares it.
func PublishFence()

// AcquireFence orders the load of a flag before the loads of what the flag guards.
func AcquireFence()
