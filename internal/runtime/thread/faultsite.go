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
		site.base, site.ownsSignals = 0, false
	}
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
