package class

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// placeFields gives each field its offset.
func (c *Class) placeFields() {
	instance := make([]*Field, 0, 32)
	for i := range c.Fields {
		switch f := &c.Fields[i]; {
		case !f.IsStatic():
			instance = append(instance, f)
		case f.Kind == layout.Reference:
			f.Offset = uint32(c.newOwnCell())
		default:
			f.Offset = uint32(c.newOwnStatic())
		}
	}
	start := uint32(layout.HeaderSize)
	if c.Super != nil {
		start = c.Super.fieldsEnd
	}
	if c.Loader.IsBoot() && hasInjectedField(c.Name) {
		start += 4
	}
	c.fieldsEnd = c.placeGroups(start, instance)
	c.Block.Size = layout.AlignUp(c.fieldsEnd, layout.ObjectAlign)
	c.mapReferences()
}

// fieldCounts has a number for each size of field, by the logarithm of the size.
type fieldCounts [4]int

// packFields places fields from an offset on, and returns their end. At every step it takes the largest
// field that is aligned there, which leaves almost no gaps. For example, from offset 21 a byte goes to 21, a short
// to 22, a long to 24 and an int to 32.
func packFields(offset uint32, fields []*Field) uint32 {
	var left fieldCounts
	for _, f := range fields {
		left[f.Kind.Shift()]++
	}
	var next fieldCounts // the index at which the search for a field of each size goes on
	for left != (fieldCounts{}) {
		shift := len(left) - 1
		for shift >= 0 && (left[shift] == 0 || offset%(1<<shift) != 0) {
			shift--
		}
		if shift < 0 {
			offset++ // padding
			continue
		}
		i := next[shift]
		for int(fields[i].Kind.Shift()) != shift {
			i++
		}
		fields[i].Offset = offset
		offset += 1 << shift
		next[shift] = i + 1
		left[shift]--
	}
	return offset
}

// mapReferences tells the collector which of an instance's fields are references.
func (c *Class) mapReferences() {
	if c.Name == binding.StackChunk && c.Loader.IsBoot() {
		c.Block.RefMap |= 1 << ((InjectedOffset - layout.HeaderSize) / 4)
	}
	var more []uint32
	for f := range c.InstanceFields {
		if f.Kind != layout.Reference || f.Is(binding.ReferenceReferent) {
			continue
		}
		if bit := (f.Offset - layout.HeaderSize) / 4; bit < 64 {
			c.Block.RefMap |= 1 << bit
		} else {
			more = append(more, f.Offset)
		}
	}
	if len(more) > 0 {
		c.Block.MoreRefs = c.Alloc(4*len(more)+4, 4)
		copy(layout.Slice[uint32](c.registry.mem.At(c.Block.MoreRefs), len(more)), more)
	}
}
