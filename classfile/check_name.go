package classfile

import (
	"strings"
	"unicode"
)

// MaxDimensions is the greatest number of dimensions that an array type may have.
const MaxDimensions = 255

// A nameKind selects the rules of JVMS 4.2.
type nameKind uint8

const (
	fieldKind nameKind = iota
	methodKind
	classKind
)

func (c *checker) className(name string) {
	if strings.HasPrefix(name, "[") {
		if rest, ok := c.skipType(name); ok && rest == "" {
			return
		}
	} else if c.legalName(name, classKind) {
		return
	}
	c.fail(`Illegal class name "%s"`, name)
}

// field checks the UTF8 constants that name and describe a field or a variable.
func (c *checker) field(name, descriptor uint16) {
	c.fieldName(name)
	if c.first(descriptor, asFieldDescriptor) {
		if rest, ok := c.skipType(c.Pool.UTF8(descriptor)); !ok || rest != "" {
			c.illegalDescriptor("Field", c.Pool.UTF8(name), c.Pool.UTF8(descriptor))
		}
	}
}

func (c *checker) fieldName(i uint16) {
	if !c.first(i, asFieldName) {
		return
	}
	if name := c.Pool.UTF8(i); !c.legalName(name, fieldKind) {
		c.failWith(`Illegal field name "%s" in class %s`, name, c.name)
	}
}

func (c *checker) methodName(i uint16) {
	name := c.Pool.UTF8(i)
	if c.first(i, asMethodName) && name != "<init>" && name != "<clinit>" && !c.legalName(name, methodKind) {
		c.failWith(`Illegal method name "%s" in class %s`, name, c.name)
	}
}

func (c *checker) legalName(name string, kind nameKind) bool {
	if c.Major < Java5 {
		return isIdentifier(name, kind == classKind)
	}
	for i := range len(name) {
		if name[i] >= 'a' {
			continue
		}
		switch name[i] {
		case '.', ';', '[':
			return false
		case '/':
			if kind != classKind || i == 0 || i == len(name)-1 || name[i-1] == '/' {
				return false
			}
		case '<', '>':
			if kind == methodKind {
				return false
			}
		}
	}
	return name != ""
}

// isIdentifier applies the rule from before Java 5, when names had to be those of the Java language.
func isIdentifier(name string, qualified bool) bool {
	if strings.Contains(name, "//") || strings.HasSuffix(name, "/") {
		return false
	}
	for i, r := range ToUTF8(name) {
		starts := r == '/' && qualified || unicode.In(r, unicode.Letter, unicode.Nl, unicode.Sc, unicode.Pc)
		continues := unicode.In(r, unicode.Nd, unicode.Mc, unicode.Mn, unicode.Cf) || r == 0 || 0x80 <= r && r <= 0x9F
		if !starts && (i == 0 || !continues) {
			return false
		}
	}
	return name != ""
}

// skipType steps over the field descriptor that s starts with.
func (c *checker) skipType(s string) (rest string, ok bool) {
	n := Dimensions(s)
	if n > MaxDimensions {
		c.fail("Array type descriptor has more than 255 dimensions")
	}
	s = s[n:]
	switch {
	case s == "" || s[0] == 'V':
		return "", false
	case s[0] != 'L':
		return s[1:], PrimitiveName(s[0]) != ""
	}
	name, rest, ok := strings.Cut(s[1:], ";")
	if ok && !c.legalName(name, classKind) {
		if c.Major >= Java5 {
			c.fail("Class name is empty or contains illegal character in descriptor")
		}
		return "", false
	}
	return rest, ok
}

func (c *checker) methodDescriptor(name string, i uint16) {
	if !c.first(i, asMethodDescriptor) {
		return
	}
	descriptor := c.Pool.UTF8(i)
	s, ok := strings.CutPrefix(descriptor, "(")
	for ok && !strings.HasPrefix(s, ")") {
		s, ok = c.skipType(s)
	}
	if ok && s != ")V" {
		s, ok = c.skipType(s[1:])
		ok = ok && s == ""
	}
	if !ok {
		c.illegalDescriptor("Method", name, descriptor)
	}
}

// initializerDescriptor checks that a method which is declared or called has a descriptor that suits its name.
func (c *checker) initializerDescriptor(name, descriptor string) {
	returnsValue := strings.HasPrefix(name, "<") && !strings.HasSuffix(descriptor, "V")
	if returnsValue || name == "<clinit>" && c.Major >= Java7 && descriptor != "()V" {
		c.illegalDescriptor("Method", name, descriptor)
	}
}

func (c *checker) illegalDescriptor(kind, name, descriptor string) {
	c.failWith(`%s "%s" in class %s has illegal signature "%s"`, kind, name, c.name, descriptor)
}
