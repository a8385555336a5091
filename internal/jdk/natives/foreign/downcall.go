package foreign

import (
	"fmt"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/compile/cstub"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/ccall"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/classgen"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A downcall is a native method of a hidden class, whose entry is the generated stub. What the JDK keeps as the stub's
// address is the Offset of that method. It lies where a MemberName has its own, so every tier takes linkToNative for
// linkToStatic.

// makeDowncall is makeDowncallStub(type, abi, arguments, results, hasResultBuffer, capturedState, leavesJava).
func (l *library) makeDowncall(t *rt.Thread, a rt.Args) layout.Value {
	if t.FieldOffset(binding.NativeEntryPointStub) != class.InjectedOffset {
		return t.Throw(binding.InternalError, "this JDK's NativeEntryPoint has a layout that moka does not know")
	}
	if refusal := t.VM.Code.Refusal(); refusal != nil {
		return t.Throw(binding.UnsupportedOperationException, "calling C needs executable memory: "+refusal.Error())
	}
	d := cstub.Downcall{ResultBuffer: cstub.NoParam, Errno: cstub.NoParam, Critical: !a.Bool(6)}
	d.Params, d.Result = kindsOf(t, a.Ref(0))
	for i, s := range storagesOf(t, a.Ref(2)) {
		switch {
		case s.kind == nowhere:
		case s.kind != placeholder:
			d.Arguments = append(d.Arguments, cstub.Move{Param: i, To: s.place()})
		case s.index == targetAddress:
			d.Target = i
		case s.index == resultBuffer:
			d.ResultBuffer, d.Results = i, inBuffer(storagesOf(t, a.Ref(3)))
		case s.index == capturedState: // on Linux that is errno alone
			d.Errno = i
		}
	}
	key := fmt.Sprint(d)
	m, known := l.downcalls.Load(key)
	if !known {
		made := l.newDowncall(t, &d)
		if made == nil {
			return 0
		}
		m, _ = l.downcalls.LoadOrStore(key, made)
	}
	return layout.Value(m.(*class.Method).Offset)
}

// newDowncall returns nil if it throws, or if the code cache is full.
func (l *library) newDowncall(t *rt.Thread, d *cstub.Downcall) *class.Method {
	code, err := d.Generate(l.c.Target())
	if err != nil {
		t.Fail(err)
		return nil
	}
	stub, err := t.VM.Code.AddStubs(code)
	if err != nil {
		return nil
	}
	file := classgen.New(binding.LambdaForm+"$Downcall", classfile.Java25)
	file.Method(classfile.Static|classfile.Native, "call", descriptorOf(d),
		file.Attribute("RuntimeVisibleAnnotations", classgen.Table(
			classgen.Join(file.UTF8("L"+binding.CompiledAnnotation+";"), classgen.Table()))))
	c, err := t.VM.Classes.Boot.Define(t, class.Definition{Bytes: file.Bytes(), Hidden: true})
	if err != nil {
		t.Fail(err)
		return nil
	}
	if !t.Initialize(c) {
		return nil
	}
	ccall.EnterThrough(&c.Methods[0], stub)
	return &c.Methods[0]
}

func descriptorOf(d *cstub.Downcall) string {
	params := strings.ReplaceAll(string(d.Params), string(layout.Reference), classfile.DescriptorOf(binding.Object))
	return "(" + params + ")" + string(d.Result)
}
