package build

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// world reads the running program's constants, for the builder and for the passes after it.
type world struct {
	view jit.View
	// stable holds, for each array found under a @Stable field, how many dimensions are constant once set.
	stable map[jit.Constant]int
	// mirrors names the class of each mirror's cell that a load has been folded to.
	mirrors map[int64]*class.Class
}

func (w *world) reset(view jit.View) {
	w.view = view
	if w.stable == nil {
		w.stable, w.mirrors = map[jit.Constant]int{}, map[int64]*class.Class{}
	}
	clear(w.stable)
	clear(w.mirrors)
}

func (w *world) object(f *ssa.Func, object jit.Constant) *ssa.Value {
	if object == 0 {
		return f.Null()
	}
	return f.ObjectConst(object, w.view.ClassOf(object))
}

// constant returns a value of the View, in which a reference is a jit.Constant.
func (w *world) constant(f *ssa.Func, t ssa.Type, v layout.Value) *ssa.Value {
	if t == ssa.Ref {
		return w.object(f, jit.Constant(v))
	}
	return f.Const(t, int64(v))
}

// Fold implements ssa.World. It returns the constant that a load with constant arguments gives, or nil.
func (w *world) Fold(f *ssa.Func, v *ssa.Value) *ssa.Value {
	switch v.Op {
	case ssa.OpLoadStatic:
		return w.field(f, 0, v.Field.Field)
	case ssa.OpLoad:
		// On a path that cannot run, a constant may be of any class.
		if v.Args[0].Facts.Class.IsSubtypeOf(v.Field.Class) {
			return w.field(f, v.Args[0].Object(), v.Field.Field)
		}
	case ssa.OpLength:
		if v.Args[0].Facts.Class.IsArray() {
			return f.Int(int32(w.view.ArrayLength(v.Args[0].Object())))
		}
	case ssa.OpLoadElem:
		return w.element(f, v)
	case ssa.OpLoadRaw:
		return w.mirroredClass(f, v)
	case ssa.OpLoadMeta:
		return w.metadata(f, v)
	}
	return nil
}

// mirroredClass folds a load of the class word that a constant java.lang.Class holds.
func (w *world) mirroredClass(f *ssa.Func, load *ssa.Value) *ssa.Value {
	object, offset := load.Args[0], load.Args[1].Aux+load.Aux
	if object.Op != ssa.OpObjectConst || load.Alias != ssa.Immutable {
		return nil
	}
	if offset != int64(w.view.KnownFields().MirrorClass) {
		return nil
	}
	if c := w.view.Mirrored(object.Object()); c != nil {
		return f.ClassConst(c)
	}
	return nil
}

func (w *world) field(f *ssa.Func, object jit.Constant, field *class.Field) *ssa.Value {
	value, ok := w.view.FieldValue(object, field)
	if !ok {
		return nil
	}
	if dimensions := classfile.Dimensions(field.Descriptor); dimensions > 0 && value != 0 && field.IsStable() {
		w.stable[jit.Constant(value)] = dimensions
	}
	return w.constant(f, ssa.TypeOf(field.Kind), value)
}

// element folds a load from a @Stable array. A zero is no constant, since it may yet be set.
func (w *world) element(f *ssa.Func, load *ssa.Value) *ssa.Value {
	array := load.Args[0].Object()
	index := int(load.Args[1].Aux + load.Aux)
	dimensions := w.stable[array]
	if dimensions == 0 || index < 0 || index >= w.view.ArrayLength(array) {
		return nil
	}
	kind := load.Args[0].Facts.Class.Element.Kind
	if kind.Size() != load.Kind.Size() {
		return nil
	}
	value := w.view.Element(array, index)
	if value == 0 || ssa.TypeOf(kind) != load.Type {
		return nil
	}
	if dimensions > 1 {
		w.stable[jit.Constant(value)] = dimensions - 1
	}
	return w.constant(f, load.Type, value)
}

// metadata folds a load from a constant class block, or from the cell of a mirror.
func (w *world) metadata(f *ssa.Func, load *ssa.Value) *ssa.Value {
	switch x := load.Args[0]; {
	case x.Op == ssa.OpConst && w.mirrors[x.Aux] != nil:
		return w.object(f, w.view.Mirror(w.mirrors[x.Aux]))
	case x.Op != ssa.OpClassConst:
	case load.Aux == classMirror:
		cell := int64(x.Class.Block.Mirror)
		w.mirrors[cell] = x.Class
		return f.Const(ssa.Int, cell)
	case load.Aux == classShape:
		return f.Int(int32(x.Class.Block.Shape))
	case load.Aux == classFlags:
		return f.Int(int32(int8(x.Class.Block.Flags)))
	case load.Aux == classSuper && x.Class.Super != nil:
		return f.ClassConst(x.Class.Super)
	case load.Aux == classElement && x.Class.IsArray():
		return f.ClassConst(x.Class.Element)
	}
	return nil
}

// staticConstant returns the value of a constant static field of a boot class, or nil if it is not set yet.
func (b *Builder) staticConstant(className string, field binding.Field) *ssa.Value {
	c := b.view.FindClass(nil, className)
	if c == nil || !b.view.IsInitialized(c) {
		return nil
	}
	return b.world.field(b.f, 0, c.KnownField(field))
}
