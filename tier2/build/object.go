package build

import (
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// maxUnrolled is the most elements that an array is filled or copied with in straight-line code.
const maxUnrolled = 8

// field returns the graph's record of a field, with what its declaration says of its values.
func (b *Builder) field(declared *class.Field) *ssa.Field {
	field := b.f.Field(declared)
	if field.Facts.Class == nil {
		field.Facts = b.declaredFacts(declared.Class, declared.Descriptor)
	}
	return field
}

func orderOf(field *class.Field) ssa.Order {
	if field.IsVolatile() {
		return ssa.Volatile
	}
	return ssa.Plain
}

// popHolder pops the object whose field is accessed; nil for a static one.
func (b *Builder) popHolder(field *class.Field) *ssa.Value {
	if field.IsStatic() {
		return nil
	}
	return b.nullCheck(b.pop(ssa.Ref))
}

func (b *Builder) getField() {
	if link, ok := b.link(); ok {
		holder := b.popHolder(link.Field)
		value := b.block.Load(b.field(link.Field), holder, orderOf(link.Field))
		if holder != nil {
			b.hints.load(holder, link.Field, value)
		}
		b.push(value)
	}
}

func (b *Builder) putField() {
	link, ok := b.link()
	if !ok {
		return
	}
	field := link.Field
	value := b.pop(ssa.TypeOf(field.Kind))
	holder := b.popHolder(field)
	if field.Kind == layout.Boolean {
		value = b.narrowTo(layout.Boolean, value)
	}
	b.block.Store(b.field(field), holder, value, orderOf(field))
	if holder == nil {
		return
	}
	if b.method.IsConstructor() && (field.IsFinal() || field.IsStable()) {
		b.wroteFinal = true
	}
	b.hints.store(holder, field, value)
}

// popElement pops an index and an array, and checks both.
func (b *Builder) popElement() (array, index *ssa.Value) {
	index = b.pop(ssa.Int)
	array = b.nullCheck(b.pop(ssa.Ref))
	b.rangeCheck(array, index)
	return array, index
}

func (b *Builder) loadElement(kind layout.Kind) {
	array, index := b.popElement()
	b.push(b.block.LoadElem(elementKind(kind, array), array, index))
}

// elementKind tells booleans from bytes, where the array's class is known.
func elementKind(kind layout.Kind, array *ssa.Value) layout.Kind {
	if c := array.Facts.Class; kind == layout.Byte && c != nil && c.IsArray() && c.Element.Kind == layout.Boolean {
		return layout.Boolean
	}
	return kind
}

func (b *Builder) storeElement(kind layout.Kind) {
	value := b.pop(ssa.TypeOf(kind))
	array, index := b.popElement()
	kind = elementKind(kind, array)
	switch {
	case kind == layout.Reference:
		b.storeCheck(array, value)
	case kind == layout.Boolean:
		value = b.narrowTo(kind, value)
	case kind == layout.Byte && !array.Facts.Exact: // bastore also stores into an array of boolean
		if masked := b.narrowTo(layout.Boolean, value); masked != value {
			isBooleans := b.hasClass(array, b.view.FindClass(nil, "[Z"))
			value = b.block.Select(isBooleans, masked, value)
		}
	}
	b.block.StoreElem(kind, array, index, value)
}

// allocated completes an allocation. It needs no exception edge: running out of memory deoptimizes the frame.
func (b *Builder) allocated(v *ssa.Value, c *class.Class) *ssa.Value {
	b.allocates = true
	v.Facts = ssa.Facts{Class: c, Exact: c != nil, NonNull: true}
	return v
}

func (b *Builder) newInstance(c *class.Class) *ssa.Value {
	state := b.stateBefore()
	v := b.block.Add(ssa.OpNew, ssa.Ref)
	v.Class, v.State = c, state
	return b.allocated(v, c)
}

// newArray allocates an array of kind, given its class word and a length that is not negative.
func (b *Builder) newArray(kind layout.Kind, word, length *ssa.Value) *ssa.Value {
	state := b.stateBefore()
	v := b.block.Add(ssa.OpNewArray, ssa.Ref, length, word)
	v.Kind, v.State = kind, state
	if word.Op == ssa.OpClassConst {
		v.Class = word.Class
	}
	return b.allocated(v, v.Class)
}

func (b *Builder) isNotNegative(x *ssa.Value) *ssa.Value {
	if x.Op == ssa.OpLength {
		return b.f.Bool(true)
	}
	return b.block.Cmp(ssa.Ge, x, b.f.Const(x.Type, 0))
}

// newArrayChecked allocates an array of class c, and throws if the length is negative.
func (b *Builder) newArrayChecked(c *class.Class, length *ssa.Value) *ssa.Value {
	valid, word := b.isNotNegative(length), b.f.ClassConst(c)
	if !holds(valid) && b.trapped(jit.RangeCheck) {
		passed, failed := b.split(valid, 1-rarely)
		b.block = failed
		b.throwFrom(layout.HelperNewArray, word, length)
		b.block = passed
	} else {
		b.guard(valid, jit.RangeCheck)
	}
	return b.newArray(c.Element.Kind, word, length)
}

func (b *Builder) newMultiArray() {
	link, ok := b.link()
	if !ok {
		return
	}
	dimensions := b.in.Extra
	rows := b.slots[len(b.slots)-dimensions]
	hasFewRows := rows.Op == ssa.OpConst && 0 < rows.Aux && rows.Aux <= maxUnrolled
	if dimensions == 2 && hasFewRows {
		b.newGrid(link.Class)
		return
	}
	for i := dimensions - 1; i >= 0; i-- { // the helper finds the lengths in Thread.Spill
		length := b.block.Unary(ssa.OpZeroExtend, ssa.Long, b.pop(ssa.Int))
		store := b.block.Add(ssa.OpStoreThread, ssa.Void, length)
		store.Kind = layout.Long
		store.Aux = threadSpill + 8*int64(i)
		store.Alias = ssa.ThreadMemory
	}
	v := b.helper(layout.HelperNewMultiArray, ssa.Ref, b.f.ClassConst(link.Class), b.f.Int(int32(dimensions)))
	v.Facts = exactly(link.Class)
	b.callMayThrow()
	b.push(v)
}

// newGrid parses a multianewarray of a few rows as one plain allocation for each, which the passes can see through.
func (b *Builder) newGrid(c *class.Class) {
	columns := b.pop(ssa.Int)
	rows := b.pop(ssa.Int)
	grid := b.newArrayChecked(c, rows)
	for i := range int32(rows.Aux) {
		index := b.f.Int(i)
		row := b.newArrayChecked(c.Element, columns)
		b.block.StoreElem(layout.Reference, grid, index, row)
	}
	b.push(grid)
}
