package layout

import "unsafe"

// Fault is the state of generated code at a signal that it cannot survive.
type Fault struct {
	Signal, Code    int32 // as in siginfo_t
	Address, PC, SP Addr
	Regs            [32]Addr // the general registers, by their hardware number
}

// Fault returns the fault of HelperFault, which takes the place of Spill.
func (t *Thread) Fault() *Fault { return (*Fault)(unsafe.Pointer(&t.Spill)) }
