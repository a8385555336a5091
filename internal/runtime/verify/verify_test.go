package verify

import (
	"strings"
	"testing"

	"github.com/moka/moka/classfile"
	. "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/runtime/classgen"
)

type subject struct{ *classgen.Class }

// static adds the method static int m(int, String, long), with a stack map if frames are given.
func (c subject) static(code []byte, frames ...[]byte) {
	c.Method(classfile.Static, "m", "(ILjava/lang/String;J)I", c.Code(code, nil, c.stackMap(frames...)))
}

func (c subject) stackMap(frames ...[]byte) []byte {
	return c.Attribute("StackMapTable", classgen.Table(frames...))
}

func (c subject) call(op Op, class, name, descriptor string) []byte {
	return classgen.Join(op, c.Ref(classfile.TagMethodref, class, name, descriptor))
}

func TestFaults(t *testing.T) {
	w, join := newWorld(t), classgen.Join
	const objectName = "java/lang/Object"
	for _, test := range []struct {
		name         string
		write        func(c subject)
		mapped, bare string // part of the message with stack maps and with inference; empty if the class is sound
	}{
		{"sound", func(c subject) {
			c.static(join(Aload1, c.call(Invokevirtual, objectName, "hashCode", "()I"), Ireturn))
		}, "", ""},
		{"bytes after no frames", func(c subject) {
			frames := c.Attribute("StackMapTable", join(uint16(0), 1, 2, 3))
			c.Method(classfile.Static, "m", "(I)I", c.Code(join(Iload0, Ireturn), nil, frames))
		}, "", ""},
		{"reference as int", func(c subject) {
			c.static(join(Aload1, Ireturn))
		}, "Bad type on operand stack", "Expecting to find integer"},
		{"half a long", func(c subject) {
			c.static(join(Iload3, Ireturn))
		}, "Bad local variable type", "Register 3 contains wrong type"},
		{"spoilt long", func(c subject) {
			c.static(join(Iload0, Istore3, Lload2, L2i, Ireturn))
		}, "Bad local", "uninitialized register pair 2/3"},
		{"split long", func(c subject) {
			c.static(join(Lload2, Iload0, Swap, Ireturn))
		}, "Bad type on operand stack", "Attempt to split"},
		{"whole long", func(c subject) { c.static(join(Lload2, Iload0, DupX2, Ireturn)) }, "", ""},
		{"overflow", func(c subject) {
			c.static(join(Lload2, Dup2, Iload0, Ireturn))
		}, "Operand stack overflow", "Stack size too large"},
		{"underflow", func(c subject) { c.static(join(Ireturn)) }, "Operand stack underflow", "empty stack"},
		{"no such local", func(c subject) {
			c.static(join(Lload2, Lstore3, Return))
		}, "Local variable table overflow", "Illegal local variable number"},
		{"falls off", func(c subject) { c.static(join(Nop)) }, "falls through code end", "Falling off the end"},
		{"cut instruction", func(c subject) { c.static(join(Sipush, 0)) }, "Bad instruction", "Bad instruction"},
		{"no result", func(c subject) { c.static(join(Return)) }, "Method expects a return value", "Wrong return type"},
		{"wrong constant", func(c subject) {
			c.static(join(Ldc2W, c.This, Return))
		}, "Illegal type at constant pool entry 2", "Illegal type in constant pool"},
		{"wrong array", func(c subject) {
			c.static(join(Iload0, Newarray, 11, Iload0, Iaload, Ireturn))
		}, "in iaload", "array of ints"},
		{"class that looks like an array", func(c subject) {
			c.static(join(AconstNull, Checkcast, c.Class.Class("AI"), Iload0, Iaload, Ireturn))
		}, "in iaload", "array of ints"},
		{"throws a string", func(c subject) {
			c.static(join(Aload1, Athrow))
		}, "not assignable to 'java/lang/Throwable'", "Can only throw"},
		{"unconstructed", func(c subject) {
			c.static(join(New, c.Super, c.call(Invokevirtual, objectName, "hashCode", "()I"), Ireturn))
		}, "Type uninitialized 0", "Expecting to find object/array"},
		{"wrong constructor", func(c subject) {
			c.static(join(New, c.This, c.call(Invokespecial, objectName, "<init>", "()V"), Iload0, Ireturn))
		}, "Call to wrong <init> method", "Call to wrong initialization method"},
		{"skips super", func(c subject) {
			c.Method(0, "<init>", "()V", c.Code(join(Return), nil))
		}, "must call super()", "must call super()"},
		{"protected", func(c subject) {
			c.static(join(Aload1, c.call(Invokevirtual, objectName, "finalize", "()V"), Iload0, Ireturn))
		}, "Bad access to protected data in invokevirtual", "Bad access to protected data"},
		{"foreign invokespecial", func(c subject) {
			c.static(join(Aload1, c.call(Invokespecial, "java/lang/String", "length", "()I"), Ireturn))
		}, "Bad invokespecial instruction", "Illegal use of nonvirtual function call"},
		{"no frame", func(c subject) {
			c.static(join(Goto, 0, 3, Iload0, Ireturn))
		}, "Expecting a stackmap frame at branch target 3", ""},
		{"frame", func(c subject) { c.static(join(Goto, 0, 3, Iload0, Ireturn), join(3)) }, "", ""},
		{"loop changes a type", func(c subject) {
			c.static(join(Iinc, 0, 1, Aload1, Astore0, Goto, -1, -5), join(0))
		}, "Inconsistent stackmap frames at branch target 0", "uninitialized register 0"},
		{"growing stack", func(c subject) {
			c.static(join(Iload0, Goto, -1, -1), join(0))
		}, "stack size doesn't match", "Inconsistent stack height"},
		{"chop too far", func(c subject) {
			c.static(join(Nop, Iload0, Ireturn), join(248, 0, 0), join(250, 0, 0))
		}, "bad type array size", ""},
		{"handler sees a changed local", func(c subject) {
			handler := join(uint16(0), uint16(3), uint16(4), uint16(0))
			code := join(AconstNull, Astore0, Nop, Return, Iload0, Return)
			frames := c.stackMap(join(oneItemFrame+4, int(class), c.Super))
			c.Method(classfile.Static, "m", "(I)V", c.Code(code, [][]byte{handler}, frames))
		}, "Stack map does not match the one at exception handler 4", "uninitialized register 0"},
		{"subroutine", func(c subject) {
			c.static(join(Jsr, 0, 5, Iload0, Ireturn, Astore1, Ret, 1))
		}, "Bad instruction", ""},
		{"loads a return address", func(c subject) {
			c.static(join(Jsr, 0, 5, Iload0, Ireturn, Astore1, Aload1, Athrow))
		}, "Bad instruction", "Cannot load return address"},
		{"returns through an int", func(c subject) {
			c.static(join(Jsr, 0, 5, Iload0, Ireturn, Astore1, Ret, 0))
		}, "Bad instruction", "Register 0 does not contain return address"},
	} {
		fallback := test.mapped // version 50 passes if either way does
		if test.bare == "" {
			fallback = ""
		}
		wants := map[uint16]string{classfile.Java25: test.mapped, classfile.Java5: test.bare, classfile.Java6: fallback}
		for major, want := range wants {
			c := subject{classgen.New("Subject", major)}
			test.write(c)
			err := w.verifyBytes(c.Bytes())
			if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("%s, version %d: got %v, want %q", test.name, major, err, want)
			}
		}
	}
}

func TestDetails(t *testing.T) {
	c := subject{classgen.New("Subject", classfile.Java25)}
	c.static(classgen.Join(Iload0, Fconst1, Iadd, Ireturn))
	want := `Bad type on operand stack
Exception Details:
  Location:
    Subject.m(ILjava/lang/String;J)I @2: iadd
  Reason:
    Type float (current frame, stack[1]) is not assignable to integer
  Current Frame:
    bci: @2
    flags: { }
    locals: { integer, 'java/lang/String', long, long_2nd }
    stack: { integer, float }
  Bytecode:
    0000000: 1a0c 60ac` + strings.Repeat(" ", 30) + `
  Stackmap Table:
`
	if err := newWorld(t).verifyBytes(c.Bytes()); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
