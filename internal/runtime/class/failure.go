package class

import (
	"sync/atomic"

	"github.com/moka/moka/internal/jdk/binding"
)

// The first outcome of resolving a constant or a call site stands, if it is a value or a LinkageError (JVMS 5.4.3).
// A value is kept in the slot of the constant or the site, and an error in the class's table of failures.

// Lasting returns err in a form that holds no Java object, or nil if it is not a LinkageError.
func Lasting(err error) *Error {
	if threw(err, binding.LinkageError) {
		thrown := err.(Thrown)
		return copyThrown(thrown).withCause(thrown.Cause())
	}
	e, _ := err.(*Error)
	if e == nil {
		return nil
	}
	cause, _ := e.Cause.(Thrown)
	return (&Error{Class: e.Class, Message: e.Message}).withCause(cause)
}

func (e *Error) withCause(cause Thrown) *Error {
	if cause != nil {
		e.Cause = copyThrown(cause)
	}
	return e
}

func copyThrown(t Thrown) *Error {
	c := t.Class()
	for !c.Loader.IsBoot() {
		c = c.Super
	}
	return &Error{Class: c.Name, Message: t.Message()}
}

// Outcome returns the value or the error that stands for one of c's slots, or else neither.
func (c *Class) Outcome(slot *atomic.Uint32) (uint32, error) { return c.Settle(slot, nil, nil) }

// Settle offers a failure or else a value for one of c's slots. The value is made only if it is taken, by a
// function that runs no Java code. If another thread has come first, Settle returns that thread's outcome;
// otherwise it returns no error.
func (c *Class) Settle(slot *atomic.Uint32, failure *Error, value func() uint32) (uint32, error) {
	c.registry.mu.Lock()
	defer c.registry.mu.Unlock()
	switch {
	case c.failures[slot] != nil:
		return 0, c.failures[slot]
	case slot.Load() != 0:
	case failure != nil:
		if c.failures == nil {
			c.failures = map[*atomic.Uint32]*Error{}
		}
		c.failures[slot] = failure
	case value != nil:
		slot.Store(value())
	}
	return slot.Load(), nil
}
