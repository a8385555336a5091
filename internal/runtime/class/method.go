package class

import (
	"iter"
	"slices"
	"sync/atomic"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// Method is a declared method.
type Method struct {
	Class            *Class
	Name, Descriptor string
	Offset           layout.Offset // of its block
	Access           classfile.Flags
	Index            uint16 // in Class.Methods and File.Methods

	body atomic.Pointer[body]
}

// body is what is decoded when a method is first run or compiled.
type body struct {
	code  *classfile.Code
	hints Hints
	maps  atomic.Pointer[bytecode.RefMaps]
}

func (m *Method) String() string { return m.Class.String() + "::" + m.Name }

// Block returns m's method block.
func (m *Method) Block() *layout.Method { return m.Class.registry.mem.Method(m.Offset) }

// Member returns m's entry in the class file.
func (m *Method) Member() *classfile.Member { return &m.Class.File.Methods[m.Index] }

// Pool returns the constant pool that m's bytecode names.
func (m *Method) Pool() *classfile.Pool { return m.Class.File.Pool }

// IsStatic reports whether m is static.
func (m *Method) IsStatic() bool { return m.Access.Has(classfile.Static) }

// IsNative reports whether m is native.
func (m *Method) IsNative() bool { return m.Access.Has(classfile.Native) }

// IsAbstract reports whether m is abstract.
func (m *Method) IsAbstract() bool { return m.Access.Has(classfile.Abstract) }

// IsSynchronized reports whether m is synchronized.
func (m *Method) IsSynchronized() bool { return m.Access.Has(classfile.Synchronized) }

// IsConstructor reports whether m is an instance initialiser.
func (m *Method) IsConstructor() bool { return m.Name == "<init>" }

// IsDirect reports whether every call of m runs m, whatever the receiver.
func (m *Method) IsDirect() bool { return m.Block().Dispatch == layout.DispatchDirect }

// IsReflective reports whether a frame of m only passes on a call, and so is nobody's caller.
func (m *Method) IsReflective() bool {
	c := m.Class
	if !c.Loader.IsBoot() {
		return false
	}
	for super := c; super != nil; super = super.Super {
		if super.Name == binding.MethodAccessorImpl {
			return true
		}
	}
	return m.Is(binding.ReflectMethodInvoke) || m.Hints().Has(LambdaForm)
}

// Result returns the kind of m's result.
func (m *Method) Result() layout.Kind { return layout.KindOf(classfile.Result(m.Descriptor)) }

// Params yields the kind of each argument of m, the receiver first.
func (m *Method) Params() iter.Seq[layout.Kind] { return Params(m.Descriptor, !m.IsStatic()) }

// Params yields the kind of each argument of a call.
func Params(descriptor string, receiver bool) iter.Seq[layout.Kind] {
	return func(yield func(layout.Kind) bool) {
		if receiver && !yield(layout.Reference) {
			return
		}
		for rest := descriptor[1:]; rest[0] != ')'; rest = rest[classfile.TypeLen(rest):] {
			if !yield(layout.KindOf(rest)) {
				return
			}
		}
	}
}

// Code returns m's body, with no subroutines, or nil if m is abstract or native. The class is linked.
func (m *Method) Code() *classfile.Code { return m.decoded().code }

func (m *Method) decoded() *body {
	if b := m.body.Load(); b != nil {
		return b
	}
	b := new(body)
	if !m.IsNative() {
		b.code = m.Member().Code()
	}
	if b.code != nil && m.Class.File.Major < classfile.Java7 {
		if inlined, err := bytecode.InlineSubroutines(b.code); err == nil { // the verifier refuses the rest
			b.code = inlined
		}
	}
	if m.Class.Trusted {
		b.hints = hintsOf(m.Member().Attributes())
	}
	if m.Class.IsHidden() {
		b.hints |= Hidden
	}
	m.body.CompareAndSwap(nil, b)
	return m.body.Load()
}

// CatchesErrors reports whether m has a catch clause that takes any Error.
func (m *Method) CatchesErrors() bool {
	return slices.ContainsFunc(m.Code().Handlers, func(h classfile.Handler) bool {
		if h.CatchType == 0 {
			return false
		}
		name := m.Pool().ClassName(h.CatchType)
		return name == binding.Throwable || name == binding.Error
	})
}

// CatchesInaccessible reports whether one of m's catch clauses names a class that m may not use. Only the interpreter
// throws that error from the right place.
func (m *Method) CatchesInaccessible() bool {
	c := m.Class
	return !c.Trusted && slices.ContainsFunc(m.Code().Handlers, func(h classfile.Handler) bool {
		named := c.Loader.Find(m.Pool().ClassName(h.CatchType)) // the verifier has loaded it
		return named != nil && c.CheckAccess(named) != nil
	})
}

// Bytecode returns m as the analyses of package bytecode take it.
func (m *Method) Bytecode() bytecode.Method {
	return bytecode.Method{Code: m.Code(), Pool: m.Pool(), Descriptor: m.Descriptor, Static: m.IsStatic()}
}

// RefMaps returns m's graph, liveness and reference maps, computed once.
func (m *Method) RefMaps() (*bytecode.RefMaps, error) {
	b := m.decoded()
	if maps := b.maps.Load(); maps != nil {
		return maps, nil
	}
	maps, err := bytecode.NewRefMaps(m.Bytecode())
	b.maps.Store(maps)
	return maps, err
}

// Words returns the offset of m's instruction words, which it allocates on first use.
func (m *Method) Words() layout.Offset {
	block := m.Block()
	if words := atomic.LoadUint32((*uint32)(&block.Words)); words != 0 {
		return layout.Offset(words)
	}
	code := m.Code()
	block.MaxLocals, block.MaxStack = uint16(code.MaxLocals), uint16(code.MaxStack)
	words := m.newWords(4 * len(code.Bytes))
	atomic.CompareAndSwapUint32((*uint32)(&block.Words), 0, uint32(words))
	return block.Words
}

// Word returns the offset of one of the words of the instruction at bci, such as layout.LinkWord.
func (m *Method) Word(bci, which int) layout.Offset { return m.Words() + layout.Offset(4*(bci+which)) }
