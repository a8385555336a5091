//go:build linux

package vm

import (
	"context"
	"sync"
)

// A callbackContext is the context of a call as its callbacks get it: it also ends when the VM is closed.
type callbackContext struct {
	context.Context
	vm  *VM
	end context.Context // whose values and deadline may be those of another call
}

func (c *callbackContext) Done() <-chan struct{} { return c.end.Done() }

func (c *callbackContext) Err() error {
	if c.Context.Err() != nil {
		<-c.end.Done() // which follows at once
	}
	return c.end.Err()
}

// AfterFunc spares each context that is derived from c a goroutine.
func (c *callbackContext) AfterFunc(f func()) (stop func() bool) { return context.AfterFunc(c.end, f) }

func (c *callbackContext) Value(key any) any {
	if key != (optionsKey{}) {
		return c.Context.Value(key)
	}
	options := optionsOf(c.Context)
	options.waiting = options.session.liveIn(c.vm)
	return options
}

// callContext returns the context that a callbackContext was made from. A call needs no more, as Close ends it anyway.
func (m *VM) callContext(ctx context.Context) context.Context {
	if c, ok := ctx.(*callbackContext); ok && c.vm == m {
		return c.Context
	}
	return ctx
}

// callbackContext returns the context for a callback of the present call.
func (w *worker) callbackContext() *callbackContext {
	if !isSame(w.given.Context, w.ctx) {
		w.renewCallbackContext()
	}
	return w.given
}

func (w *worker) renewCallbackContext() {
	w.given = &callbackContext{w.ctx, w.vm, w.vm.ends.orClose(w.ctx, w.vm.lifetime)}
}

// jointEnds has a context for each way in which the contexts of calls can end. Calls that add only values to one
// context share an entry, and so leave nothing behind in it.
type jointEnds struct{ byDone sync.Map }

// orClose returns a context that ends with ctx or with the VM's lifetime.
func (ends *jointEnds) orClose(ctx, lifetime context.Context) context.Context {
	done := ctx.Done()
	if done == nil || done == lifetime.Done() {
		return lifetime
	}
	if known, ok := ends.byDone.Load(done); ok {
		return known.(context.Context)
	}
	joint, cancel := context.WithCancel(ctx)
	if known, ok := ends.byDone.LoadOrStore(done, joint); ok {
		cancel()
		return known.(context.Context)
	}
	stop := context.AfterFunc(lifetime, cancel)
	context.AfterFunc(joint, func() {
		stop()
		ends.byDone.Delete(done)
	})
	return joint
}
