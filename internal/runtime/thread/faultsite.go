package thread

import (
	"sync"

	"github.com/moka/moka/internal/runtime/layout"
)

// This file tells a VM's faults from those of its host, which may run C code or generate code of its own.

// A faultSite is a VM whose faults the handler takes.
type faultSite struct {
	base        layout.Addr // of its reservation, or zero once the VM has gone and the site is free
	ownsSignals bool
	envs        layout.Addr // the first of those with which its threads run C
	next        *faultSite
}

// faultSites belongs to the process, as the handler does. The handler reads it without a lock, so the list only grows,
// at its end. A site is set before its VM runs any code, and is cleared before the reservation is given back.
var faultSites struct {
	first   faultSite
	mu      sync.Mutex
	install sync.Once
}

// CatchFaults has the handler take the faults in a VM's code cache, until stop. While a VM owns the process's signals,
// it also takes those of a wild jump, which look like the faults of anyone else's generated code.
func CatchFaults(mem layout.Memory, ownsSignals bool) (stop func()) {
	faultSites.mu.Lock()
	defer faultSites.mu.Unlock()
	faultSites.install.Do(installFaultHandler)
	site := &faultSites.first
	for ; site.base != 0; site = site.next {
		if site.next == nil {
			site.next = new(faultSite)
		}
	}
	site.base, site.ownsSignals = layout.Addr(mem), ownsSignals
	return func() {
		faultSites.mu.Lock()
		defer faultSites.mu.Unlock()
		site.base, site.ownsSignals, site.envs = 0, false, 0
	}
}

// CatchFaultsInC has the handler take the faults on the stacks of a VM's list of Envs, or with zero stop that.
func CatchFaultsInC(mem layout.Memory, first layout.Addr) {
	faultSites.mu.Lock()
	defer faultSites.mu.Unlock()
	for site := &faultSites.first; site != nil; site = site.next {
		if site.base == layout.Addr(mem) {
			site.envs = first
		}
	}
}

// threadInC returns the block of the thread whose C code has that stack pointer, or nil.
// It obeys the rules in fault.go.
//
//go:nosplit
//go:norace
//go:nocheckptr
func threadInC(sp layout.Addr) *layout.Thread {
	for site := &faultSites.first; site != nil; site = site.next {
		for at := site.envs; at != 0; at = at.Env().Next {
			if env := at.Env(); env.Thread != 0 && env.StackLow <= sp && sp <= env.StackHigh {
				return env.Thread.Thread()
			}
		}
	}
	return nil
}

// isOurs reports whether a fault is in the generated code of a VM. It obeys the rules in fault.go.
//
//go:nosplit
//go:norace
//go:nocheckptr
func isOurs(context *signalContext, g layout.Addr) bool {
	takesWildJumps := false
	for site := &faultSites.first; site != nil; site = site.next {
		if base := site.base; base != 0 && inCodeCache(base, context.pc) {
			return true
		}
		takesWildJumps = takesWildJumps || site.ownsSignals
	}
	if !takesWildJumps || g == 0 {
		return false
	}
	sp := context.sp()
	onGoStack := *(g + gStackLo).Addr() <= sp && sp <= *(g + gStackHi).Addr()
	return !onGoStack
}

//go:nosplit
//go:norace
func inCodeCache(base, pc layout.Addr) bool {
	return base+layout.CodeStart <= pc && pc < base+layout.HeapStart
}
