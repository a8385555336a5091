package tiering

import (
	"sync"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// This file is the part of the view that reads Java objects. A constant is a cell that holds its object, so it
// survives collections. The unexported methods run in the Java state.

// knownConstant returns the constant that the view has for an object, or zero.
func (v *View) knownConstant(object layout.Ref) jit.Constant {
	for _, cell := range v.constants {
		if v.object(cell) == object {
			return cell
		}
	}
	return 0
}

// constantFor returns the constant for an object, in a cell of the view's own if it is new.
func (v *View) constantFor(object layout.Ref) jit.Constant {
	cell := v.knownConstant(object)
	if cell == 0 && object != 0 {
		cell = v.vm.Heap.Cells.New(object)
		v.constants = append(v.constants, cell)
		v.owned = append(v.owned, cell)
	}
	return cell
}

// constantIn returns the constant for the object in a cell that never changes, and uses that cell if the object is new.
func (v *View) constantIn(cell layout.Cell) jit.Constant {
	object := v.object(cell)
	if known := v.knownConstant(object); known != 0 || object == 0 {
		return known
	}
	v.constants = append(v.constants, cell)
	return cell
}

// Adopt puts the object of a constant in another cell too, for code that loads it from there. That cell is then
// the view's: it is freed with the code, or with the view if the code does not name it.
func (v *View) Adopt(cell layout.Cell, object jit.Constant) {
	v.t.Enter()
	defer v.t.Leave()
	*v.mem.Cell(cell) = v.object(object)
	v.owned = append(v.owned, cell)
}

func (v *View) object(c jit.Constant) layout.Ref { return *v.mem.Cell(c) }

func (v *View) ClassOf(object jit.Constant) *class.Class {
	v.t.Enter()
	defer v.t.Leave()
	return v.pin(v.t.ClassOf(v.object(object)))
}

func (v *View) Mirror(c *class.Class) jit.Constant {
	v.t.Enter()
	defer v.t.Leave()
	return v.constantIn(c.Block.Mirror)
}

func (v *View) Mirrored(object jit.Constant) *class.Class {
	v.t.Enter()
	defer v.t.Leave()
	if classes := v.vm.Classes; v.t.ClassOf(v.object(object)) == classes.Class {
		return v.pin(classes.Mirrored(v.object(object)))
	}
	return nil
}

func (v *View) ArrayLength(array jit.Constant) int {
	v.t.Enter()
	defer v.t.Leave()
	return v.mem.Length(v.object(array))
}

func (v *View) FieldValue(object jit.Constant, f *class.Field) (layout.Value, bool) {
	isTarget := f.Is(binding.CallSiteTarget)
	stable := f.IsStable()
	foldable := stable || f.IsTrustedFinal() || isTarget
	if !foldable || f.IsStatic() != (object == 0) {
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
	constantOnceSet := isTarget || stable && !f.IsTrustedFinal()
	if value == 0 && constantOnceSet {
		return 0, false
	}
	if f.Kind != layout.Reference {
		return value, true
	}
	constant := v.constantFor(value.Ref())
	if isTarget {
		v.assumeCallSite(callSiteDependency{site: object, target: constant, field: f.Offset})
	}
	return layout.Value(constant), true
}

func (v *View) Element(array jit.Constant, index int) layout.Value {
	v.t.Enter()
	defer v.t.Leave()
	object := v.object(array)
	c := v.t.ClassOf(object)
	if !c.IsArray() || index < 0 || index >= v.mem.Length(object) {
		return 0
	}
	value := v.mem.Element(object, c.Element.Kind, index).Load(c.Element.Kind)
	if c.Element.Kind == layout.Reference {
		return layout.Value(v.constantFor(value.Ref()))
	}
	return value
}

func (v *View) MemberTarget(memberName jit.Constant) *class.Method {
	v.t.Enter()
	defer v.t.Leave()
	return v.targetOf(v.object(memberName))
}

func (v *View) HandleTarget(handle jit.Constant) *class.Method {
	v.t.Enter()
	defer v.t.Leave()
	fields := v.KnownFields()
	form := *v.mem.Field(v.object(handle), fields.HandleForm).Ref()
	return v.targetOf(*v.mem.Field(form, fields.FormEntry).Ref())
}

func (v *View) targetOf(memberName layout.Ref) *class.Method {
	if memberName == 0 {
		return nil
	}
	if method := *v.mem.Field(memberName, v.KnownFields().MemberTarget).Offset(); method != 0 {
		m := v.vm.Classes.MethodAt(method)
		v.pin(m.Class)
		return ifVerified(m)
	}
	return nil
}

func (v *View) SharedException(className string) jit.Constant {
	c := v.FindClass(nil, className)
	if c == nil || !c.IsInitialized() || !v.vm.Options.OmitStackTraceInFastThrow {
		return 0
	}
	v.t.Enter()
	defer v.t.Leave()
	return v.constantIn(v.exceptions.instanceOf(v.t, c))
}

// sharedExceptions holds the one stackless instance of each exception class that compiled code throws often.
type sharedExceptions struct {
	mu    sync.Mutex
	cells map[*class.Class]layout.Cell
}

// instanceOf returns the cell of c's instance. The thread is in the Java state.
func (s *sharedExceptions) instanceOf(t *rt.Thread, c *class.Class) layout.Cell {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cells == nil {
		s.cells = map[*class.Class]layout.Cell{}
	}
	if s.cells[c] == 0 {
		s.cells[c] = t.VM.Heap.Cells.New(t.NewStackless(c, ""))
	}
	return s.cells[c]
}
