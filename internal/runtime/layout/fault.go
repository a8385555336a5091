package layout

import "unsafe"

// Fault is the state of generated code, or of C, at a signal that it cannot survive.
type Fault struct {
	Signal, Code    int32 // as in siginfo_t
	Address, PC, SP Addr
	Regs            [32]Addr // the general registers, by their hardware number
	InC             bool     // the code is that of a C library
	InJava          bool     // though the thread is in the Java state
}

// Fault returns the fault of HelperFault, which takes the place of Spill.
func (t *Thread) Fault() *Fault { return (*Fault)(unsafe.Pointer(&t.Spill)) }
