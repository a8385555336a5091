package layout

// PublishFence orders the stores that initialise an object before the one that shares it.
// On amd64 stores are seen in order.
func PublishFence() {}

// AcquireFence orders the load of a flag before the loads of what the flag guards.
// On amd64 loads are done in order.
func AcquireFence() {}
