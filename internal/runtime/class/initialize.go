package class

import (
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/runtime/layout"
)

// Initialisation follows JVMS 5.5. A class goes through these states, and only forward:
//
//	Loaded -> Linked -> Initializing -> Initialized, or Erroneous
//
// To move a class on, a thread takes a claim on it, which stands for the specification's initialisation lock. A
// thread that finds another's claim waits outside the Java state, and then looks at the state again. One that finds
// its own goes on as if the class were initialised.
//
// The invariants:
//   - No lock is held while an initialiser runs.
//   - The state is stored last, so a thread that reads Initialized sees the static fields without a lock.
//   - Every claim is released, also if its thread is unwound.
//
// For example, the initialiser of A uses B, whose initialiser reads a field of A. One thread alone runs both, and B
// sees A's field as it is so far. Two threads that start at A and at B may wait for each other for ever, as the
// specification allows.

// Initialize links and initialises c (JVMS 5.5). It returns at once if ctx is doing so already.
func (c *Class) Initialize(ctx Context) error {
	if c.IsInitialized() {
		return nil
	}
	if ctx == nil {
		return ErrUnresolved
	}
	if err := c.Link(ctx); err != nil {
		return err
	}
	if !c.acquire(ctx, layout.Linked) {
		if c.State() == layout.Erroneous {
			return &Error{NoClassDefFoundError, "Could not initialize class " + c.String(), c.initializationError}
		}
		return nil
	}
	c.setState(layout.Initializing)
	outcome := layout.Erroneous
	defer func() { c.release(outcome) }() // even if the thread is ended

	ctx.SetConstantFields(c) // the initialisers of supertypes can see them
	err := c.initializeSupertypes(ctx)
	if err == nil {
		err = ctx.RunInitializer(c)
	}
	if err != nil {
		err, c.initializationError = ctx.InitializationFailed(c, err)
		return err
	}
	outcome = layout.Initialized
	return nil
}

func (c *Class) initializeSupertypes(ctx Context) error {
	if c.Super == nil || c.IsInterface() {
		return nil
	}
	if err := c.Super.Initialize(ctx); err != nil {
		return err
	}
	for _, direct := range c.Interfaces {
		for _, i := range direct.AllInterfaces {
			if err := i.initializeAsSuperinterface(ctx); err != nil {
				return err
			}
		}
		if err := direct.initializeAsSuperinterface(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (c *Class) initializeAsSuperinterface(ctx Context) error {
	if c.IsInitialized() || !hasInstanceBody(c) {
		return nil
	}
	return c.Initialize(ctx)
}

// hasInstanceBody reports whether an interface declares a default or a private instance method.
func hasInstanceBody(i *Class) bool {
	return slices.ContainsFunc(i.File.Methods, func(m classfile.Member) bool {
		return !m.Access.Has(classfile.Abstract | classfile.Static)
	})
}
