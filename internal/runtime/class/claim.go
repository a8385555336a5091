package class

import (
	"sync/atomic"

	"github.com/moka/moka/internal/runtime/layout"
)

// A claim says that one thread is moving a class to its next state.
type claim struct {
	owner Context
	done  chan struct{} // made by the first thread that waits
}

// acquire waits until no other thread has a claim on c. It then makes one for ctx and reports true
// if c is in the given state, unless ctx has one already.
func (c *Class) acquire(ctx Context, state layout.ClassState) bool {
	r := c.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	for c.claim != nil && c.claim.owner != ctx {
		if state == layout.Loaded && c.State() != state {
			return false // linking must not wait for an initialiser
		}
		if c.claim.done == nil {
			c.claim.done = make(chan struct{})
		}
		r.await(ctx, c.claim.done)
	}
	if c.claim != nil || c.State() != state {
		return false
	}
	c.claim = &claim{owner: ctx}
	return true
}

// await lets go of the registry's lock while it waits. A thread of a halted VM unwinds
// from Blocking, and its callers' deferred unlocks must find the lock held.
func (r *Registry) await(ctx Context, done <-chan struct{}) {
	r.mu.Unlock()
	defer r.mu.Lock()
	ctx.Await(func() { <-done })
}

func (c *Class) release(state layout.ClassState) {
	c.registry.mu.Lock()
	defer c.registry.mu.Unlock()
	c.setState(state)
	if c.claim.done != nil {
		close(c.claim.done)
	}
	c.claim = nil
}

func (c *Class) setState(s layout.ClassState) {
	atomic.StoreUint32((*uint32)(&c.Block.State), uint32(s))
}
