package ssatest

import (
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// classes makes up each class, field and method when the text first names it.
type classes struct {
	byName  map[string]*class.Class
	fields  map[string]*class.Field
	methods map[string]*class.Method
}

// Fold implements ssa.World: these classes have no objects.
func (*classes) Fold(*ssa.Func, *ssa.Value) *ssa.Value { return nil }

func (cs *classes) class(name string) *class.Class {
	if c := cs.byName[name]; c != nil {
		return c
	}
	c := &class.Class{
		Name:   name,
		Kind:   layout.Reference,
		Loader: &class.Loader{ID: 1},
		Block:  &layout.Class{Size: layout.HeaderSize},
	}
	c.Offset = layout.MetaStart + layout.Offset(len(cs.byName))*layout.BlockAlign
	cs.byName[name] = c
	if name != "Object" {
		c.Super = cs.class("Object")
	}
	if element, isArray := strings.CutPrefix(name, "["); isArray {
		if len(element) == 1 {
			c.Element = &class.Class{
				Name:   element,
				Kind:   layout.Kind(element[0]),
				Access: classfile.Final,
				Block:  &layout.Class{},
			}
		} else {
			c.Element = cs.class(strings.TrimSuffix(strings.TrimPrefix(element, "L"), ";"))
		}
		c.Block.Size, c.Block.ElemShift = layout.ArrayBase(c.Element.Kind), c.Element.Kind.Shift()
	}
	return c
}

// field takes Class.name:Kind.
func (cs *classes) field(text string, static bool) *class.Field {
	if f := cs.fields[text]; f != nil {
		return f
	}
	owner, rest, _ := strings.Cut(text, ".")
	name, kind, _ := strings.Cut(rest, ":")
	c := cs.class(owner)
	f := &class.Field{Class: c, Name: name, Kind: layout.KindOf(kind), Offset: c.Block.Size}
	if static {
		f.Access, f.Offset = classfile.Static, layout.StaticsStart+8*uint32(len(cs.fields))
	} else {
		c.Block.Size += 8
	}
	cs.fields[text] = f
	return f
}

// method takes Class.name.
func (cs *classes) method(text string) *class.Method {
	if cs.methods[text] == nil {
		owner, name, _ := strings.Cut(text, ".")
		cs.methods[text] = &class.Method{Class: cs.class(owner), Name: name}
	}
	return cs.methods[text]
}
