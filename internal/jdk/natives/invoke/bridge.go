package invoke

import (
	"slices"
	"strings"
	"sync"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/classgen"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Every tier recognises invokeBasic and the linkTo methods at the call site, so they have no body. The JDK
// also makes handles on them, when it interprets a lambda form. Such a handle calls a bridge: a static method
// that is nothing but a call site.

// A bridgeTable holds the bridges by name and descriptor.
type bridgeTable struct {
	mu      sync.Mutex
	methods map[[2]string]*class.Method
}

// retarget points the MemberName that is the first argument at the bridge to m.
func (b *bridgeTable) retarget(t *rt.Thread, a rt.Args, m *class.Method, descriptor string) error {
	key := [2]string{m.Name, descriptor}
	b.mu.Lock()
	bridge := b.methods[key]
	b.mu.Unlock()
	if bridge == nil {
		c, err := t.VM.Classes.Boot.Define(t, class.Definition{Bytes: bridgeClass(m, descriptor), Hidden: true})
		if err == nil {
			err = c.Initialize(t)
		}
		if err != nil {
			return err
		}
		bridge = &c.Methods[0]
		b.mu.Lock()
		if b.methods == nil {
			b.methods = map[[2]string]*class.Method{}
		}
		b.methods[key] = bridge
		b.mu.Unlock()
	}
	*t.VM.Classes.Injected(a.Ref(0)) = bridge.Offset
	return nil
}

// typedOp returns the variant for a kind of an opcode whose int form is given.
func typedOp(op bytecode.Op, kind layout.Kind) bytecode.Op {
	return op + bytecode.Op(strings.IndexByte("IJFDLV", byte(kind.Widened())))
}

func bridgeClass(m *class.Method, descriptor string) []byte {
	c := classgen.New(binding.LambdaForm+"$Bridge", classfile.Java25)
	call, own := bytecode.Invokestatic, descriptor
	if !m.IsStatic() {
		call, own = bytecode.Invokevirtual, "("+m.Class.Descriptor()+descriptor[1:]
	}
	var loads []byte
	slot := 0
	for kind := range class.Params(own, false) {
		loads = append(loads, byte(typedOp(bytecode.Iload, kind)), byte(slot))
		slot += kind.Slots()
	}
	c.Slots = uint16(max(slot, layout.Long.Slots()))
	code := slices.Concat(loads, classgen.Join(
		call, c.Ref(classfile.TagMethodref, m.Class.Name, m.Name, descriptor),
		typedOp(bytecode.Ireturn, layout.KindOf(classfile.Result(descriptor)))))
	marker := func(name string) []byte { return classgen.Join(c.UTF8(name), classgen.Table()) }
	c.Method(classfile.Static, m.Name, own, c.Code(code, nil), c.Attribute("RuntimeVisibleAnnotations", classgen.Table(
		marker("L"+binding.CompiledAnnotation+";"), marker("L"+binding.ForceInlineAnnotation+";"))))
	return c.Bytes()
}
