package classfile_test

import (
	"errors"
	"strings"
	"testing"

	. "github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/runtime/classgen"
)

func TestFormatChecks(t *testing.T) {
	type class = *classgen.Class
	body := func(c class) []byte { return c.Code([]byte{0xB1}, nil) }
	// variables describes one variable twice, the second time in the named table.
	variables := func(c class, second string) {
		entry := classgen.Table(classgen.Join(uint16(0), uint16(1), c.UTF8("x"), c.UTF8("I"), uint16(1)))
		code := c.Code([]byte{0xB1}, nil, c.Attribute("LocalVariableTable", entry), c.Attribute(second, entry))
		c.Method(0, "m", "()V", code)
	}
	for _, test := range []struct {
		major uint16
		edit  func(c class)
		want  string // the start of the message; empty if the class is sound
	}{
		{70, func(c class) {},
			"Subject has been compiled by a more recent version of the Java Runtime (class file version 70.0)"},
		{69, func(c class) { c.Minor = 0xFFFF }, "Preview features are not enabled for Subject"},
		{69, func(c class) { c.Minor = 1 }, "Subject (class file version 69.1) was compiled with an invalid non-zero minor"},
		{45, func(c class) { c.Minor = 3 }, ""},
		{69, func(c class) { c.Constant(2, 0, 0) }, "Unknown constant tag 2 in class file Subject"},
		{50, func(c class) { c.Constant(TagMethodType, c.UTF8("()V")) },
			"Class file version does not support constant tag 16"},
		{69, func(c class) { c.UTF8("\x00") }, "Illegal UTF8 string"},
		{69, func(c class) { c.UTF8("\xC1\x81") }, "Illegal UTF8 string"},
		{47, func(c class) { c.UTF8("\xC1\x81") }, ""},
		{69, func(c class) { c.Constant(TagString, uint16(99)) }, "Invalid constant pool index 99"},
		{69, func(c class) { c.Class("a//b") }, `Illegal class name "a//b"`},
		{69, func(c class) { c.Class(strings.Repeat("[", 256) + "I") }, "Array type descriptor has more than 255 dimensions"},
		{69, func(c class) { c.Ref(TagFieldref, "A", "f", "()V") }, `Field "f" in class Subject has illegal signature "()V"`},
		{69, func(c class) { c.Ref(TagMethodref, "A", "<init>", "()I") },
			`Method "<init>" in class Subject has illegal signature`},
		{69, func(c class) { c.Constant(TagMethodHandle, 8, c.Ref(TagMethodref, "A", "m", "()V")) }, "Bad constructor name"},
		{69, func(c class) { c.Constant(TagDynamic, uint16(0), c.Constant(TagNameAndType, c.UTF8("x"), c.UTF8("I"))) },
			"Missing BootstrapMethods"},
		{69, func(c class) { c.Access = Module }, "Subject is not a class because access_flag ACC_MODULE is set"},
		{69, func(c class) { c.Access = Interface }, "Illegal class modifiers in class Subject: 0x200"},
		{49, func(c class) { c.Access = Interface }, ""},
		{69, func(c class) { c.Super = 0 }, "Invalid superclass index 0"},
		{69, func(c class) { c.Access, c.Super = Interface|Abstract, c.Class("A") },
			"Interfaces must have java.lang.Object as superclass"},
		{69, func(c class) { c.Field(0, "a-b", "I") }, ""},
		{48, func(c class) { c.Field(0, "a-b", "I") }, `Illegal field name "a-b"`},
		{69, func(c class) { c.Field(Final|Volatile, "f", "I") }, "Illegal field modifiers in class Subject: 0x50"},
		{69, func(c class) { c.Field(0, "f", "I"); c.Field(0, "f", "I") }, `Duplicate field name "f" with signature "I"`},
		{69, func(c class) {
			c.Field(Static, "f", "J", c.Attribute("ConstantValue", c.Constant(TagInteger, uint32(1))))
		}, "Inconsistent constant value type"},
		{69, func(c class) { c.Field(0, "f", "J", c.Attribute("ConstantValue")) }, ""},
		{69, func(c class) { c.Method(0, "m", "()V") }, "Absent Code attribute"},
		{69, func(c class) { c.Method(Native, "m", "()V", body(c)) }, "Code attribute in native or abstract methods"},
		{69, func(c class) { c.Method(0, "m", "()V", body(c), body(c)) }, "Multiple Code attributes"},
		{69, func(c class) { c.Method(0, "m", "(JJ)V", body(c)) }, "Arguments can't fit into locals"},
		{69, func(c class) { c.Method(Native, "m", "("+strings.Repeat("I", 255)+")V") }, "Too many arguments"},
		{69, func(c class) { variables(c, "LocalVariableTable") }, "Duplicated LocalVariableTable attribute entry for 'x'"},
		{48, func(c class) { variables(c, "LocalVariableTable") }, ""},
		{69, func(c class) { variables(c, "LocalVariableTypeTable") }, ""},
		{69, func(c class) { c.UTF8("eight by\x00es and more") }, "Illegal UTF8 string"},
		{69, func(c class) { c.Method(0, "m", "()V", c.Code(nil, nil)) }, "Invalid method Code length 0"},
		{69, func(c class) { c.Method(0, "<clinit>", "()V", body(c)) }, "Method <clinit> is not static"},
		{50, func(c class) { c.Method(0, "<clinit>", "()V", body(c)) }, ""},
		{60, func(c class) { c.Method(Abstract|Strict, "m", "()V") },
			"Method m in class Subject has illegal modifiers: 0xC00"},
		{61, func(c class) { c.Method(Abstract|Strict, "m", "()V") }, ""},
		{55, func(c class) { c.Attributes = append(c.Attributes, c.Attribute("NestHost", 0)) },
			"Wrong NestHost attribute length"},
		{54, func(c class) { c.Attributes = append(c.Attributes, c.Attribute("NestHost", 0)) }, ""},
		{69, func(c class) { c.Attributes = append(c.Attributes, c.Attribute("Record", uint16(1))) }, "Truncated class file"},
	} {
		c := classgen.New("Subject", test.major)
		test.edit(c)
		_, err := ParseChecked(c.Bytes(), Options{Name: "Subject"})
		if (err == nil) != (test.want == "") || err != nil && !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("version %d: got %v, want %q", test.major, err, test.want)
		}
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	data := library(t, "java/util/Optional").Bytes
	for n := range data {
		_, err := ParseChecked(data[:n], Options{})
		if e, ok := errors.AsType[*Error](err); !ok || *e != (Error{ClassFormatError, "Truncated class file"}) {
			t.Fatalf("the first %d bytes: got %v", n, err)
		}
	}
}
