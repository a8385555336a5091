// Package foreign holds the native methods of the foreign function API's linker.
//
// The JDK's own code decides where each argument goes, and reduces every call to one of ints, longs, floats and
// doubles. What is left for the VM is to move those between Java's places and C's.
package foreign

import (
	"runtime"
	"sync"

	"github.com/moka/moka/internal/compile/cstub"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/ccall"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

type library struct {
	c *ccall.Runtime

	downcalls sync.Map // from the text of a cstub.Downcall to its *class.Method
	upcalls   upcallTable
}

// New returns the linker's natives.
func New(c *ccall.Runtime) rt.Library {
	l := &library{c: c}
	c.Upcall = l.serveUpcall
	return l
}

func (l *library) Native(_ *rt.Thread, method binding.Method, _ *class.Method) rt.Native {
	switch method {
	case binding.ForeignLinkerSupportIsSupported:
		return func(*rt.Thread, rt.Args) layout.Value { return layout.BoolValue(true) }
	case binding.MakeDowncallStub:
		return l.makeDowncall
	case binding.FreeDowncallStub: // it stays for the next call of its shape
		return func(*rt.Thread, rt.Args) layout.Value { return layout.BoolValue(true) }
	case binding.MakeUpcallStub:
		return l.makeUpcall
	case binding.FreeUpcallStub:
		return l.freeUpcall
	}
	return nil
}

// A storage is a jdk.internal.foreign.abi.VMStorage.
type storage struct {
	kind  storageKind
	index int32 // of a register or a placeholder, or the offset on the stack
}

type storageKind uint8

const (
	inIntReg storageKind = iota
	inFloatReg
	onStack
	placeholder // it is for the stub itself
	nowhere     // it is the offset that follows a base
)

// The placeholders.
const (
	targetAddress = iota
	resultBuffer
	capturedState
)

// storagesOf reads an array of VMStorage.
func storagesOf(t *rt.Thread, array layout.Ref) (storages []storage) {
	kinds := []storageKind{inIntReg, inFloatReg, onStack, placeholder}
	if runtime.GOARCH == "amd64" {
		kinds = []storageKind{inIntReg, inFloatReg, nowhere, onStack, placeholder} // the linker never uses the x87
	}
	for _, s := range t.Mem.Refs(array) {
		if s == 0 {
			storages = append(storages, storage{kind: nowhere})
			continue
		}
		kind := kinds[*t.Field(s, binding.VMStorageType).Uint8()]
		storages = append(storages, storage{kind, *t.Field(s, binding.VMStorageIndex).Int32()})
	}
	return storages
}

// place returns where C has what is in a register or on the stack.
func (s storage) place() cstub.Place {
	switch s.kind {
	case inIntReg:
		return cstub.Place{Reg: emit.Reg(s.index)}
	case inFloatReg:
		return cstub.Place{Reg: emit.FloatResult + emit.Reg(s.index)}
	}
	return cstub.Place{Reg: emit.NoReg, Offset: s.index}
}

// inBuffer returns the registers of a result, each with its offset in a result buffer.
func inBuffer(results []storage) (places []cstub.Place) {
	const intSize, vectorSize = 8, 16
	var offset int32
	for _, s := range results {
		places = append(places, cstub.Place{Reg: s.place().Reg, Offset: offset})
		if s.kind == inFloatReg {
			offset += vectorSize
		} else {
			offset += intSize
		}
	}
	return places
}

// kindsOf reads a MethodType.
func kindsOf(t *rt.Thread, methodType layout.Ref) (params []layout.Kind, result layout.Kind) {
	classes := t.VM.Classes
	for _, mirror := range t.Mem.Refs(*t.Field(methodType, binding.MethodTypePtypes).Ref()) {
		params = append(params, classes.Mirrored(mirror).Kind)
	}
	return params, classes.Mirrored(*t.Field(methodType, binding.MethodTypeRtype).Ref()).Kind
}
