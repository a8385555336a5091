package tiering

import (
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// This file is the part of the view that reads Java objects.

// known returns the constant that the view has for an object, or zero.
func (v *view) known(object layout.Ref) jit.Constant {
	if i := slices.IndexFunc(v.constants, func(c layout.Cell) bool { return *v.mem.Cell(c) == object }); i >= 0 {
		return v.constants[i]
	}
	return 0
}

// constant returns the constant for an object, in a cell of the view's own if it is new.
func (v *view) constant(object layout.Ref) jit.Constant {
	cell := v.known(object)
	if cell == 0 && object != 0 {
		cell = v.e.vm.Heap.Cells.New(object)
		v.constants, v.owned = append(v.constants, cell), append(v.owned, cell)
	}
	return cell
}

// lasting returns the constant for the object in a cell that never changes, and uses that cell if the object is new.
func (v *view) lasting(cell layout.Cell) jit.Constant {
	object := *v.mem.Cell(cell)
	if known := v.known(object); known != 0 || object == 0 {
		return known
	}
	v.constants = append(v.constants, cell)
	return cell
}

func (v *view) object(c jit.Constant) layout.Ref { return *v.mem.Cell(c) }

func (v *view) ClassOf(object jit.Constant) *class.Class {
	v.t.Enter()
	defer v.t.Leave()
	return v.uses(v.t.ClassOf(v.object(object)))
}

func (v *view) Mirror(c *class.Class) jit.Constant {
	v.t.Enter()
	defer v.t.Leave()
	return v.lasting(c.Block.Mirror)
}

func (v *view) Mirrored(object jit.Constant) *class.Class {
	v.t.Enter()
	defer v.t.Leave()
	if classes := v.e.vm.Classes; v.t.ClassOf(v.object(object)) == classes.Class {
		return v.uses(classes.Mirrored(v.object(object)))
	}
	return nil
}

func (v *view) ArrayLength(array jit.Constant) int {
	v.t.Enter()
	defer v.t.Leave()
	return v.mem.Length(v.object(array))
}

func (v *view) FieldValue(object jit.Constant, f *class.Field) (layout.Value, bool) {
	isTarget := f.Name == "target" && f.Class.Name == "java/lang/invoke/CallSite"
	stable := f.IsStable()
	if !stable && !f.IsTrustedFinal() && !isTarget || f.IsStatic() != (object == 0) {
		return 0, false
	}
	v.t.Enter()
	defer v.t.Leave()
	var place layout.Addr
	switch {
	case f.IsStatic() && f.Class.IsInitialized():
		place = f.StaticAddr()
	case !f.IsStatic() && v.t.ClassOf(v.object(object)).IsSubtypeOf(f.Class):
		place = v.mem.Field(v.object(object), f.Offset)
	default:
		return 0, false
	}
	value := place.Load(f.Kind)
	// A stable field is constant once it is set.
	if value == 0 && (isTarget || stable && !f.IsTrustedFinal()) {
		return 0, false
	}
	if f.Kind != layout.Reference {
		return value, true
	}
	constant := v.constant(value.Ref())
	if b := (siteBet{object, constant, f.Offset}); isTarget && !slices.Contains(v.siteBets, b) {
		v.siteBets = append(v.siteBets, b)
	}
	return layout.Value(constant), true
}

func (v *view) Element(array jit.Constant, index int) layout.Value {
	v.t.Enter()
	defer v.t.Leave()
	object := v.object(array)
	c := v.t.ClassOf(object)
	if !c.IsArray() || index < 0 || index >= v.mem.Length(object) {
		return 0
	}
	value := v.mem.Element(object, c.Element.Kind, index).Load(c.Element.Kind)
	if c.Element.Kind == layout.Reference {
		return layout.Value(v.constant(value.Ref()))
	}
	return value
}

func (v *view) MemberTarget(memberName jit.Constant) *class.Method {
	v.t.Enter()
	defer v.t.Leave()
	return v.targetOf(v.object(memberName))
}

func (v *view) HandleTarget(handle jit.Constant) *class.Method {
	v.t.Enter()
	defer v.t.Leave()
	fields := v.KnownFields()
	form := *v.mem.Field(v.object(handle), fields.HandleForm).Ref()
	return v.targetOf(*v.mem.Field(form, fields.FormEntry).Ref())
}

func (v *view) targetOf(memberName layout.Ref) *class.Method {
	if memberName == 0 {
		return nil
	}
	if method := *v.mem.Field(memberName, v.KnownFields().MemberTarget).Offset(); method != 0 {
		m := v.e.vm.Classes.MethodAt(method)
		v.uses(m.Class)
		return verified(m)
	}
	return nil
}

func (v *view) SharedException(className string) jit.Constant {
	c := v.FindClass(nil, className)
	if c == nil || !c.IsInitialized() || !v.e.vm.Options.OmitStackTraceInFastThrow {
		return 0
	}
	v.t.Enter()
	defer v.t.Leave()
	e := v.e
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.exceptions == nil {
		e.exceptions = map[string]layout.Cell{}
	}
	if e.exceptions[className] == 0 {
		e.exceptions[className] = e.vm.Heap.Cells.New(v.t.NewStackless(c, ""))
	}
	return v.lasting(e.exceptions[className])
}
