package build

import (
	"cmp"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// The intrinsics that copy, allocate and index arrays.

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
			index := x.block.BinaryConst(ssa.OpAdd, fromIndex, int64(i))
			elements[i] = x.block.LoadElem(kind, from, index)
		}
		for i, element := range elements {
			index := x.block.BinaryConst(ssa.OpAdd, toIndex, int64(i))
			x.block.StoreElem(kind, to, index, element)
		}
		return
	}
	v := x.block.Add(ssa.OpArrayCopy, ssa.Void, from, fromIndex, to, toIndex, length)
	v.Kind, v.Alias = kind, ssa.Elements(kind)
}

// requireShortCopy requires that a number of elements is not negative, and few enough to copy without a poll.
func (x *expansion) requireShortCopy(kind layout.Kind, length *ssa.Value) {
	x.require(x.block.Cmp(ssa.BelowEq, length, x.f.Int(layout.MaxUnpolledBytes>>kind.Shift())))
}

// requireRange requires that a range of length elements, which is not negative, lies within an array.
func (x *expansion) requireRange(array, start, length *ssa.Value) {
	x.require(x.isNotNegative(start))
	available := x.block.Binary(ssa.OpSub, x.length(array), start)
	x.require(x.block.Cmp(ssa.Le, length, available))
}

// requireReferenceArray requires that a class word is that of an array of references.
func (x *expansion) requireReferenceArray(word *ssa.Value) {
	shape := x.loadMeta(layout.Byte, word, classShape)
	x.require(x.block.Cmp(ssa.Eq, shape, x.f.Int(int32(layout.ReferenceArray))))
}

// requireArray requires that a class word is that of an array.
func (x *expansion) requireArray(word *ssa.Value) {
	shape := x.loadMeta(layout.Byte, word, classShape)
	x.require(x.block.Cmp(ssa.Ge, shape, x.f.Int(int32(layout.ReferenceArray))))
}

// arraycopy expands System.arraycopy if the class of either array is known.
func (x *expansion) arraycopy() bool {
	c := cmp.Or(arrayClass(x.args[0]), arrayClass(x.args[2]))
	if c == nil {
		return false
	}
	from, fromIndex := x.nonNull(x.args[0]), x.args[1]
	to, toIndex := x.nonNull(x.args[2]), x.args[3]
	length := x.args[4]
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
	x.requireShortCopy(c.Element.Kind, length)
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
	original := x.nonNull(x.args[0])
	word := x.mirrored(x.nonNull(x.args[len(x.args)-1]))
	isOwnClass := word.Op == ssa.OpClassOf && word.Args[0].Unrefined() == original.Unrefined()
	if !isOwnClass {
		x.requireReferenceArray(word)
		x.require(x.isSubtype(x.classOf(original), word))
	}
	available := x.length(original)
	x.require(x.block.Cmp(ssa.BelowEq, start, available))
	x.require(x.block.Cmp(ssa.Le, start, end))
	length := x.block.Binary(ssa.OpSub, end, start)
	x.requireShortCopy(layout.Reference, length)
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
		array := x.nonNull(x.args[0])
		if arrayClass(array) == nil {
			x.requireArray(x.classOf(array))
		}
		return x.length(array), true
	case binding.ReflectArrayNew:
		if x.args[0].Op == ssa.OpObjectConst {
			return x.newArrayOf(x.constantClass(0), x.args[1])
		}
		word := x.loadMeta(layout.Int, x.mirrored(x.nonNull(x.args[0])), classArray)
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
	if element == nil || element.Kind == layout.Void || classfile.Dimensions(element.Name) >= classfile.MaxDimensions {
		return nil, false
	}
	x.require(x.isNotNegative(length))
	return x.newArray(element.Kind, x.f.ClassConst(x.view.ArrayOf(element)), length), true
}

// utf16 reads and writes a char of a string's bytes. The callers have checked the index.
func (x *expansion) utf16() (*ssa.Value, bool) {
	var op ssa.Op
	var t ssa.Type
	switch x.symbol {
	case binding.UTF16GetChar:
		op, t = ssa.OpLoadRaw, ssa.Int
	case binding.UTF16PutChar:
		op, t = ssa.OpStoreRaw, ssa.Void
	default:
		return nil, false
	}
	bytes := x.nonNull(x.args[0])
	index := x.block.Unary(ssa.OpZeroExtend, ssa.Long, x.args[1])
	offset := x.block.BinaryConst(ssa.OpShl, index, 1)
	v := x.block.Add(op, t, append([]*ssa.Value{bytes, offset}, x.args[2:]...)...)
	v.Kind = layout.Char
	v.Alias = ssa.Elements(layout.Byte)
	v.Aux = int64(layout.ArrayBase(layout.Byte))
	return resultOf(v), true
}

// resultOf returns v, or nil if it has no result.
func resultOf(v *ssa.Value) *ssa.Value {
	if v.Type == ssa.Void {
		return nil
	}
	return v
}
