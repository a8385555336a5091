package class

import (
	"sync/atomic"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/verify"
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
	ctx.Blocking(func() { <-done })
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

// Link verifies c and its supertypes, unless that has been done.
func (c *Class) Link(ctx Context) error {
	if c.State() >= layout.Linked {
		return nil
	} else if ctx == nil {
		return ErrUnresolved
	}
	if c.Super != nil {
		if err := c.Super.Link(ctx); err != nil {
			return err
		}
	}
	for _, i := range c.Interfaces {
		if err := i.Link(ctx); err != nil {
			return err
		}
	}
	if c.checked {
		if err := c.verify(ctx); err != nil {
			return fromFile(err)
		}
	}
	if err := c.constrainOverrides(); err != nil {
		return err
	}
	if c.acquire(ctx, layout.Loaded) {
		ctx.Linking(c)
		c.release(layout.Linked)
	}
	return nil
}

// verifiable is a class as the verifier sees it.
type verifiable struct {
	class *Class
	ctx   Context
	log   *consultations
}

func (v verifiable) Name() string          { return v.class.Name }
func (v verifiable) File() *classfile.File { return v.class.File }

func (v verifiable) Super() verify.Class {
	if v.class.Super == nil {
		return nil
	}
	return verifiable{v.class.Super, v.ctx, v.log}
}

func (v verifiable) Resolve(name string) (verify.Class, error) {
	c, err := v.class.Loader.Load(v.ctx, name)
	v.log.add(name, c)
	return verifiable{c, v.ctx, v.log}, err
}

func (v verifiable) SamePackage(other verify.Class) bool {
	return v.class.SamePackage(other.(verifiable).class)
}
