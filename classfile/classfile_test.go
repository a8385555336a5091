package classfile_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/runtime/classgen"
	"github.com/moka/moka/internal/testing/javatest"
)

func library(t testing.TB, name string) *classfile.File {
	t.Helper()
	data, _ := javatest.Image(t).Class("java.base", name)
	f, err := classfile.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestClassAndMembers(t *testing.T) {
	f := library(t, "java/lang/Long")
	equal(t, "names", []string{f.Name(), f.SuperName(), f.InterfaceName(0), f.SourceFile()},
		[]string{"java/lang/Long", "java/lang/Number", "java/lang/Comparable", "Long.java"})
	equal(t, "MIN_VALUE", f.Pool.Long(f.Field("MIN_VALUE", "J").ConstantValue()), -1<<63)
	parse := f.Method("parseLong", "(Ljava/lang/String;)J")
	equal(t, "throws", f.Pool.ClassName(parse.Exceptions().At(0)), "java/lang/NumberFormatException")
	equal(t, "annotations", slices.Collect(f.Method("longValue", "()J").Attributes().AnnotationTypes()),
		[]string{"Ljdk/internal/vm/annotation/IntrinsicCandidate;"})
	equal(t, "annotations with elements", slices.Collect(f.Method("<init>", "(J)V").Attributes().AnnotationTypes()),
		[]string{"Ljava/lang/Deprecated;"})
}

func TestNestedClass(t *testing.T) {
	f := library(t, "java/util/Map$Entry")
	equal(t, "modifiers", f.Modifiers(), classfile.Public|classfile.Static|classfile.Interface|classfile.Abstract)
	equal(t, "nest host", f.Pool.ClassName(f.NestHost()), "java/util/Map")
	kind, member := f.Pool.MethodHandle(f.BootstrapMethods()[0].Handle)
	holder, _, _ := f.Pool.Member(member)
	equal(t, "bootstrap", []any{kind, holder}, []any{classfile.RefInvokeStatic, "java/lang/invoke/LambdaMetafactory"})
}

func TestCodeTables(t *testing.T) {
	c := classgen.New("Subject", classfile.Java25)
	u := func(values ...uint16) (b []byte) {
		for _, v := range values {
			b = append(b, classgen.Join(v)...)
		}
		return b
	}
	c.Method(classfile.Static, "m", "()V", c.Code(make([]byte, 6), [][]byte{u(1, 3, 5, 0)},
		c.Attribute("LineNumberTable", u(1, 4, 30)), c.Attribute("LineNumberTable", u(1, 1, 20)),
		c.Attribute("LocalVariableTable", u(1, 2, 3, c.UTF8("x"), c.UTF8("J"), 1))))
	f, err := classfile.ParseChecked(c.Bytes(), classfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	code := f.Methods[0].Code()
	equal(t, "handlers", code.Handlers, []classfile.Handler{{Start: 1, End: 3, Target: 5}})
	equal(t, "lines", []int{code.LineAt(0), code.LineAt(1), code.LineAt(3), code.LineAt(5)}, []int{-1, 20, 20, 30})
	equal(t, "locals", code.Locals(), []classfile.Local{{Start: 2, End: 5, Slot: 1, Name: "x", Descriptor: "J"}})
}

func TestDescriptors(t *testing.T) {
	const method = "(J[[DLodd)name;Z)[Lp/C;"
	equal(t, "Params", slices.Collect(classfile.Params(method)), []string{"J", "[[D", "Lodd)name;", "Z"})
	equal(t, "ParamSlots", classfile.ParamSlots(method), 5)
	equal(t, "Result", classfile.Result(method), "[Lp/C;")
	source := classfile.SourceMethod("a/B", "m", method)
	equal(t, "SourceMethod", source, "p.C[] a.B.m(long, double[][], odd)name, boolean)")
}

func TestModifiedUTF8(t *testing.T) {
	const text, modified = "a\x00é€😀", "a\xC0\x80é€\xED\xA0\xBD\xED\xB8\x80"
	equal(t, "FromUTF8", classfile.FromUTF8(text), modified)
	equal(t, "ToUTF8", classfile.ToUTF8(modified), text)
	units := make([]uint16, 1<<16)
	for i := range units {
		units[i] = uint16(i)
	}
	if !slices.Equal(classfile.DecodeUTF16(nil, classfile.EncodeUTF16(units)), units) {
		t.Error("some UTF-16 unit does not survive encoding and decoding")
	}
}

func BenchmarkParse(b *testing.B) {
	data := library(b, "java/lang/String").Bytes
	b.Run("trusted", func(b *testing.B) {
		for b.Loop() {
			classfile.Parse(data)
		}
	})
	b.Run("checked", func(b *testing.B) {
		for b.Loop() {
			classfile.ParseChecked(data, classfile.Options{})
		}
	})
}
