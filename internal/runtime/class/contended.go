package class

import "github.com/moka/moka/internal/jdk/binding"

// @Contended keeps fields that different threads write out of each other's cache lines. The fields that name the same
// group stay together, and one that names none is a group by itself. Padding lies before each group and after the last.
// On a class, the annotation puts padding around its other fields too. For example:
//
//	class C { int a; @Contended("x") int b, c; @Contended int d; }
//
//	header | a | padding | b c | padding | d | padding | the fields of a subclass

const (
	contended = "L" + binding.ContendedAnnotation + ";"

	// maxPadded is the offset from which there is no more padding, since offsets must not overflow.
	maxPadded = 16 << 20
)

// placeGroups places the instance fields from an offset on, and returns their end.
func (c *Class) placeGroups(offset uint32, fields []*Field) uint32 {
	options := c.registry.options
	width := uint32(options.ContendedPadding())
	if width == 0 || options.RestrictContended && !c.Trusted {
		return packFields(offset, fields)
	}
	pad := func(offset uint32) uint32 {
		if offset >= maxPadded {
			return offset
		}
		return offset + width
	}
	_, isWhollyPadded := c.File.Attributes.Annotation(contended)
	if isWhollyPadded {
		offset = pad(offset)
	}
	plain, groups := groupFields(fields)
	offset = packFields(offset, plain)
	for _, group := range groups {
		offset = packFields(pad(offset), group)
	}
	if isWhollyPadded || len(groups) > 0 {
		offset = pad(offset)
	}
	return offset
}

// groupFields returns the fields that are not @Contended, in the memory of the argument, and the groups of the others.
func groupFields(fields []*Field) (plain []*Field, groups [][]*Field) {
	plain = fields[:0]
	named := map[string]int{}
	for _, f := range fields {
		name, isContended := f.Member().Attributes().Annotation(contended)
		if !isContended {
			plain = append(plain, f)
			continue
		}
		i, known := named[name]
		if !known || name == "" {
			i = len(groups)
			named[name] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	return plain, groups
}
