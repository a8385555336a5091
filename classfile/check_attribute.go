package classfile

import (
	"cmp"
	"iter"
	"slices"
)

// An owner is a kind of structure that has attributes, with the words that messages use for it.
type owner struct {
	badName      string // takes the index
	where        string // follows "Multiple ... attributes"
	badMarker    string // takes the attribute's name and length; empty if markers are not checked
	badSignature string // takes the length
}

var (
	classOwner = owner{
		"Attribute name has bad constant pool index %d", "",
		"Invalid %s classfile attribute length %d", "Wrong Signature attribute length %d",
	}
	fieldOwner = owner{
		"Invalid field attribute index %d", " for field",
		"Invalid %s field attribute length %d", "Wrong size %d for field's Signature attribute",
	}
	methodOwner = owner{
		"Invalid method attribute name index %d", " for method",
		"Invalid %s method attribute length %d", "Invalid Signature attribute length %d",
	}
	componentOwner = owner{
		"Invalid Record attribute name index %d", " for Record component",
		"", "Invalid Signature attribute length %d in Record component",
	}
)

// An attribute is one entry of a table that is being checked.
type attribute struct {
	name   string
	length int // as declared; the reader has less if the file ends first
	reader
	seen []string // the names in its table that may occur only once, so far
	room [3]string
}

// exhausted reports whether the reads took exactly the declared length.
func (a *attribute) exhausted() bool { return !a.short && a.pos == a.length }

// each checks the names in an attribute table and yields its entries.
func (c *checker) each(table Attributes, badName string) iter.Seq[*attribute] {
	return func(yield func(*attribute) bool) {
		r := reader{data: table.table}
		var a attribute
		a.seen = a.room[:0]
		for range r.count(6) {
			name, length := r.u16(), int(r.u32())
			if r.short {
				break
			}
			rest := r.data[r.pos:]
			r.bytes(length)
			a.name, a.length = c.text(name, badName), length
			a.reader = reader{data: rest[:min(length, len(rest))]}
			if c.err != nil || !yield(&a) {
				return
			}
			if r.short && a.short {
				c.err = truncated() // the contents too run past the end, so the length is not to blame
			}
		}
		if r.short {
			c.err = cmp.Or(c.err, truncated())
		}
	}
}

// once checks that a is the first attribute of its name.
func (c *checker) once(a *attribute, where string) {
	if slices.Contains(a.seen, a.name) {
		c.fail("Multiple %s attributes%s", a.name, where)
	}
	a.seen = append(a.seen, a.name)
}

// common checks the attributes that every kind of owner may have.
func (c *checker) common(a *attribute, o *owner) {
	switch a.name {
	case "Synthetic", "Deprecated":
		if a.length != 0 && o.badMarker != "" {
			c.fail(o.badMarker, a.name, a.length)
		}
	case "Signature":
		if c.Major < Java5 {
			return
		}
		c.once(a, o.where)
		if a.length != 2 {
			c.fail(o.badSignature, a.length)
		} else if o == &classOwner {
			c.constant(a.u16(), TagUTF8, "Invalid constant pool index %d in Signature attribute")
		} else {
			c.constant(a.u16(), TagUTF8, "Invalid Signature attribute at constant pool index %d")
		}
	case "RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations", "AnnotationDefault":
		if c.Major >= Java5 && o == &methodOwner {
			c.once(a, o.where)
		}
	case "RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations",
		"RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations":
		if c.Major >= Java5 {
			c.once(a, o.where)
		}
	}
}

func (c *checker) fieldAttributes(f *Member) {
	var value uint16
	for a := range c.each(f.Attributes(), fieldOwner.badName) {
		switch {
		case a.name != "ConstantValue" || !f.Access.Has(Static):
			c.common(a, &fieldOwner)
		case value != 0:
			c.fail("Duplicate ConstantValue attribute")
		case a.length != 2:
			c.fail("Invalid ConstantValue field attribute length %d", a.length)
		default:
			value = a.u16()
			c.constantValue(f.Descriptor(), value)
		}
	}
}

func (c *checker) constantValue(descriptor string, i uint16) {
	if i == 0 || int(i) >= c.Pool.Len() {
		c.fail("Bad initial value index %d in ConstantValue attribute", i)
	}
	want := TagInteger
	switch descriptor[0] {
	case 'J':
		want = TagLong
	case 'F':
		want = TagFloat
	case 'D':
		want = TagDouble
	case '[':
		c.fail("Unable to set initial value %d", i)
	case 'L':
		want = TagString
		if c.Pool.Tag(i) != want || descriptor != "Ljava/lang/String;" {
			c.fail("Bad string initial value")
		}
	}
	if c.Pool.Tag(i) != want {
		c.fail("Inconsistent constant value type")
	}
}

func (c *checker) methodAttributes(m *Member, paramSlots int) {
	needsCode, hasCode := !m.Access.Has(Native|Abstract), false
	for a := range c.each(m.Attributes(), methodOwner.badName) {
		switch a.name {
		case "Code":
			if !needsCode {
				c.fail("Code attribute in native or abstract methods")
			}
			c.once(a, "")
			c.body(&a.reader, paramSlots)
			hasCode = true
		case "Exceptions":
			c.once(a, "")
			c.classList(a, "Exception name has bad type at constant pool %d", "Exceptions attribute has wrong length")
		case "MethodParameters":
			c.once(a, "")
			if a.length != 1+4*int(a.u8()) {
				c.failWith("Invalid MethodParameters method attribute length %d in class file", a.length)
			}
		default:
			c.common(a, &methodOwner)
		}
	}
	if needsCode && !hasCode {
		c.fail("Absent Code attribute in method that is not native or abstract")
	}
}

// classList checks an attribute that is a list of Class constants.
func (c *checker) classList(a *attribute, badEntry, badLength string) {
	list := a.indexes()
	for i := range list.Len() {
		c.constant(list.At(i), TagClass, badEntry)
	}
	if !a.exhausted() {
		c.fail("%s", badLength)
	}
}
