package build

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// arrayClass returns the array class that v is known to be an instance of, or nil.
func arrayClass(v *ssa.Value) *class.Class {
	if c := v.Facts.Class; c != nil && c.IsArray() {
		return c
	}
	return nil
}

// copyElements copies within bounds, between arrays that need no store check.
func (x *expansion) copyElements(kind layout.Kind, from, fromIndex, to, toIndex, length *ssa.Value) {
	// A few elements go one by one, which the passes can see through. All are read first, as the ranges may overlap.
	if length.Op == ssa.OpConst && uint64(length.Aux) <= maxUnrolled {
		elements := x.values.Take(int(length.Aux))
		for i := range elements {
			elements[i] = x.block.LoadElem(kind, from, x.block.BinaryConst(ssa.OpAdd, fromIndex, int64(i)))
		}
		for i, element := range elements {
			x.block.StoreElem(kind, to, x.block.BinaryConst(ssa.OpAdd, toIndex, int64(i)), element)
		}
		return
	}
	v := x.block.Add(ssa.OpArrayCopy, ssa.Void, from, fromIndex, to, toIndex, length)
	v.Kind, v.Alias = kind, ssa.Elements(kind)
}

// requireRange requires that a range of length elements, which is not negative, lies within an array.
func (x *expansion) requireRange(array, start, length *ssa.Value) {
	x.require(x.isNotNegative(start))
	x.require(x.block.Cmp(ssa.Le, length, x.block.Binary(ssa.OpSub, x.length(array), start)))
}

// requireReferenceArray requires that a class word is that of an array of references.
func (x *expansion) requireReferenceArray(word *ssa.Value) {
	x.require(x.block.Cmp(ssa.Eq, x.loadMeta(layout.Byte, word, classShape), x.f.Int(int32(layout.ReferenceArray))))
}

func (x *expansion) arraycopy() bool {
	c := arrayClass(x.args[0])
	if c == nil {
		c = arrayClass(x.args[2])
		if c == nil {
			return false
		}
	}
	from, fromIndex, to, toIndex, length := x.present(x.args[0]), x.args[1], x.present(x.args[2]), x.args[3], x.args[4]
	if c.Element.IsPrimitive() {
		x.require(x.hasClass(from, c))
		x.require(x.hasClass(to, c))
	} else if from.Unrefined() != to.Unrefined() {
		// One of the two is an array of references, so this makes both so, unless the target is no array at all.
		x.require(x.isSubtype(x.classOf(from), x.classOf(to)))
		if arrayClass(to) == nil {
			x.requireReferenceArray(x.classOf(to))
		}
	}
	x.require(x.isNotNegative(length))
	x.requireRange(from, fromIndex, length)
	x.requireRange(to, toIndex, length)
	x.copyElements(c.Element.Kind, from, fromIndex, to, toIndex, length)
	return true
}

// copyOf expands the forms of Arrays.copyOf and copyOfRange that take a class. The others are plain enough to inline.
func (x *expansion) copyOf() (*ssa.Value, bool) {
	var start, end *ssa.Value
	switch x.symbol {
	case binding.ArraysCopyOf:
		start, end = x.f.Int(0), x.args[1]
	case binding.ArraysCopyOfRange:
		start, end = x.args[1], x.args[2]
	default:
		return nil, false
	}
	original, word := x.present(x.args[0]), x.mirrored(x.present(x.args[len(x.args)-1]))
	if word.Op != ssa.OpClassOf || word.Args[0].Unrefined() != original.Unrefined() {
		x.requireReferenceArray(word)
		x.require(x.isSubtype(x.classOf(original), word))
	}
	available := x.length(original)
	x.require(x.block.Cmp(ssa.BelowEq, start, available))
	x.require(x.block.Cmp(ssa.Le, start, end))
	length := x.block.Binary(ssa.OpSub, end, start)
	duplicate := x.newReferenceArray(word, length)
	copied := x.block.Binary(ssa.OpMin, length, x.block.Binary(ssa.OpSub, available, start))
	x.copyElements(layout.Reference, original, start, duplicate, x.f.Int(0), copied)
	return duplicate, true
}

func (x *expansion) newReferenceArray(word, length *ssa.Value) *ssa.Value {
	array := x.newArray(layout.Reference, word, length)
	if array.Facts.Class == nil {
		array.Facts.Class = x.view.FindClass(nil, "[L"+binding.Object+";")
	}
	return array
}

func (x *expansion) reflectArray() (*ssa.Value, bool) {
	switch x.symbol {
	case binding.ReflectArrayGetLength:
		array := x.present(x.args[0])
		if arrayClass(array) == nil {
			x.require(x.block.Cmp(ssa.Ge, x.loadMeta(layout.Byte, x.classOf(array), classShape), x.f.Int(int32(layout.ReferenceArray))))
		}
		return x.length(array), true
	case binding.ReflectArrayNew:
		if x.args[0].Op == ssa.OpObjectConst {
			return x.newArrayOf(x.constantClass(0), x.args[1])
		}
		word := x.loadMeta(layout.Int, x.mirrored(x.present(x.args[0])), classArray)
		word.Alias = ssa.AnyMemory // it is set when the first array is made
		x.require(x.isNonZero(word))
		x.requireReferenceArray(word)
		x.require(x.isNotNegative(x.args[1]))
		return x.newReferenceArray(word, x.args[1]), true
	}
	return nil, false
}

// newArrayOf allocates an array of an element class, which is nil if it is not a constant.
func (x *expansion) newArrayOf(element *class.Class, length *ssa.Value) (*ssa.Value, bool) {
	const maxDimensions = 255
	if element == nil || element.Kind == layout.Void || classfile.Dimensions(element.Name) >= maxDimensions {
		return nil, false
	}
	x.require(x.isNotNegative(length))
	return x.newArray(element.Kind, x.f.ClassConst(x.view.ArrayOf(element)), length), true
}

// utf16 reads and writes a char of a string's bytes. The callers have checked the index.
func (x *expansion) utf16() (*ssa.Value, bool) {
	op, t := ssa.OpLoadRaw, ssa.Int
	if x.symbol == binding.UTF16PutChar {
		op, t = ssa.OpStoreRaw, ssa.Void
	} else if x.symbol != binding.UTF16GetChar {
		return nil, false
	}
	bytes := x.present(x.args[0])
	offset := x.block.BinaryConst(ssa.OpShl, x.block.Unary(ssa.OpZeroExtend, ssa.Long, x.args[1]), 1)
	v := x.block.Add(op, t, append([]*ssa.Value{bytes, offset}, x.args[2:]...)...)
	v.Kind, v.Alias, v.Aux = layout.Char, ssa.Elements(layout.Byte), int64(layout.ArrayBase(layout.Byte))
	return resultOf(v), true
}

// resultOf returns v, or nil if it has no result.
func resultOf(v *ssa.Value) *ssa.Value {
	if v.Type == ssa.Void {
		return nil
	}
	return v
}
