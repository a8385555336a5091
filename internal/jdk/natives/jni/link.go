package jni

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/compile/cstub"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/ccall"
	"github.com/moka/moka/internal/platform/libc"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Link implements rt.CLinker. It asks the libraries of the method's loader.
func (l *Library) Link(t *rt.Thread, m *class.Method) bool {
	linked := libc.IsLinked() && l.linkByName(t, m)
	if !linked && !t.Failed() {
		l.explainUnlinked(t, m)
	}
	return linked
}

func (l *Library) linkByName(t *rt.Thread, m *class.Method) bool {
	for _, name := range symbolsOf(m.Class.Name, m.Name, m.Descriptor) {
		symbol, javaName := layout.RefValue(t.NewString(name)), layout.RefValue(t.NewName(m.Name))
		loader := layout.RefValue(*t.Mem.Cell(m.Class.Loader.Object))
		function := t.CallStatic(binding.ClassLoaderFindNative, loader, m.Class.MirrorValue(), symbol, javaName)
		if t.Failed() {
			return false
		}
		if function != 0 {
			return l.linkTo(t, m, layout.Addr(function))
		}
	}
	return false
}

// symbolsOf returns the short and the long name of a method's function, but for any that could be another method's.
func symbolsOf(class, name, descriptor string) (symbols []string) {
	owner, ownerIsClear := mangle(class)
	method, methodIsClear := mangle(name)
	if !ownerIsClear || !methodIsClear {
		return nil
	}
	symbols = append(symbols, "Java_"+owner+"_"+method)
	if params, isClear := mangle(descriptor[1:strings.LastIndexByte(descriptor, ')')]); isClear {
		symbols = append(symbols, symbols[0]+"__"+params)
	}
	return symbols
}

// mangle spells a name as part of a C identifier. It is not clear if a part of it starts with a digit that would pass
// for an escape.
func mangle(name string) (mangled string, isClear bool) {
	var b strings.Builder
	startsPart := true
	for _, unit := range classfile.DecodeUTF16(nil, name) {
		switch {
		case startsPart && '0' <= unit && unit <= '3':
			return "", false
		case '0' <= unit && unit <= '9', 'a' <= unit && unit <= 'z', 'A' <= unit && unit <= 'Z':
			b.WriteByte(byte(unit))
		case unit == '/':
			b.WriteByte('_')
		case unit == '_':
			b.WriteString("_1")
		case unit == ';':
			b.WriteString("_2")
		case unit == '[':
			b.WriteString("_3")
		default:
			fmt.Fprintf(&b, "_0%04x", unit)
		}
		startsPart = unit == '/'
	}
	return b.String(), true
}

// linkTo has a native method call a function, or throws and reports false.
func (l *Library) linkTo(t *rt.Thread, m *class.Method, function layout.Addr) bool {
	signature := t.VM.Signature(m)
	stub, err := l.stubFor(cstub.Shape{
		Params: string(signature.Params()), Result: signature.Result(),
		Static: m.IsStatic(), Synchronized: m.IsSynchronized(),
	})
	if err != nil {
		t.ThrowOutOfMemory("no stub for a native method: " + err.Error())
		return false
	}
	layout.AddrOf(&m.Block().CFunction).Atomic64().Store(uint64(function))
	ccall.EnterThrough(m, stub)
	return true
}

func (l *Library) stubFor(shape cstub.Shape) (layout.Addr, error) {
	l.start()
	l.mu.Lock()
	defer l.mu.Unlock()
	if stub, ok := l.stubs[shape]; ok {
		return stub, nil
	}
	code, err := cstub.JNI(l.Target(), shape)
	if err != nil {
		return 0, err
	}
	stub, err := l.VM.Code.AddStubs(code)
	if err == nil {
		l.stubs[shape] = stub
	}
	return stub, err
}

// unlink has a method linked again at its next call. It keeps its function, for a call that has begun.
func unlink(mem layout.Memory, m *class.Method) {
	if block := m.Block(); block.CallsC {
		block.CallsC = false
		layout.AddrOf(&block.Entry).Atomic64().Store(uint64(mem.Stub(layout.StubNative)))
	}
}

// nativeMethod is JNINativeMethod.
type nativeMethod struct{ name, descriptor, function layout.Addr }

// registerNatives is RegisterNatives(class, methods, count).
func registerNatives(c call) layout.Value {
	holder := c.class(1)
	for _, given := range layout.Slice[nativeMethod](c.address(2), max(int(c.int(3)), 0)) {
		name, descriptor := libc.String(given.name), libc.String(given.descriptor)
		m := holder.FindMethod(name, descriptor)
		switch {
		case m == nil:
			c.refuseToRegister(holder, name, descriptor, "name or signature does not match")
		case !m.IsNative():
			c.refuseToRegister(holder, name, descriptor, "is not declared as native")
		case given.function == 0:
			unlink(c.Mem, m)
		default:
			c.jni.linkTo(c.Thread, m, given.function)
		}
		if c.Failed() {
			return failed
		}
	}
	return ok
}

func (c call) refuseToRegister(holder *class.Class, name, descriptor, why string) {
	method := holder.String() + "." + name + descriptor
	const fieldType = `\[*([ZBCSIJFD]|L[^;]+;)`
	if regexp.MustCompile(`^\((` + fieldType + `)*\)(V|` + fieldType + `)$`).MatchString(descriptor) {
		method = classfile.SourceMethod(holder.Name, name, descriptor)
	}
	c.Throw(binding.NoSuchMethodError, fmt.Sprintf("Method '%s' %s", method, why))
}

func unregisterNatives(c call) layout.Value {
	methods := c.class(1).Methods
	for i := range methods {
		unlink(c.Mem, &methods[i])
	}
	return ok
}
