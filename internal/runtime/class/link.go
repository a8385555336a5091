package class

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/verify"
)

// Link verifies c and its supertypes, unless that has been done.
func (c *Class) Link(ctx Context) error {
	if c.State() >= layout.Linked {
		return nil
	}
	if ctx == nil {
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
