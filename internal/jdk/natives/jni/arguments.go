package jni

import (
	"runtime"

	"github.com/moka/moka/internal/jdk/natives/ccall"
	"github.com/moka/moka/internal/runtime/layout"
)

// An argumentForm is how C gives the arguments of a Java method.
type argumentForm uint8

const (
	inLine  argumentForm = iota // as the function's own, variadic ones
	inList                      // in a va_list
	inArray                     // in an array of jvalue
)

// An argumentReader reads them in order. Variadic ones come from the saved registers of their class, and after those
// from memory, where each takes a slot. An array is all memory.
type argumentReader struct {
	ints, floats run
	memory       layout.Addr
	promoted     bool // a float has become a double
}

// A run is what is left of some saved registers.
type run struct{ next, end, step layout.Addr }

// The va_list of each architecture. A function gets its address.
type (
	amd64List struct {
		intOffset, floatOffset uint32
		memory, registers      layout.Addr
	}
	arm64List struct {
		memory, intEnd, floatEnd layout.Addr
		intOffset, floatOffset   int32 // negative while registers are left
	}
)

const (
	amd64IntArgs, arm64IntArgs = 6, 8
	vectorSize                 = 16
)

// arguments returns the reader of the arguments that start at number i.
func (c call) arguments(i int, form argumentForm) argumentReader {
	f, at, isARM := c.frame, c.address(i), runtime.GOARCH == "arm64"
	switch {
	case form == inArray:
		return argumentReader{memory: at}
	case form == inLine:
		ints := f.Ints[i:amd64IntArgs]
		if isARM {
			ints = f.Ints[i:arm64IntArgs]
		}
		return argumentReader{runOf(ints), runOf(f.Floats[:]), f.Stack, true}
	case isARM:
		l := (*arm64List)(at.Pointer())
		return argumentReader{
			ints:   run{l.intEnd + layout.Addr(l.intOffset), l.intEnd, layout.SlotSize},
			floats: run{l.floatEnd + layout.Addr(l.floatOffset), l.floatEnd, vectorSize},
			memory: l.memory, promoted: true,
		}
	}
	l := (*amd64List)(at.Pointer())
	intEnd := l.registers + amd64IntArgs*layout.SlotSize
	return argumentReader{
		ints:   run{l.registers + layout.Addr(l.intOffset), intEnd, layout.SlotSize},
		floats: run{l.registers + layout.Addr(l.floatOffset), intEnd + layout.Addr(len(f.Floats))*vectorSize, vectorSize},
		memory: l.memory, promoted: true,
	}
}

func runOf(saved []layout.Value) run {
	start := layout.AddrOf(&saved[0])
	return run{start, start + layout.Addr(len(saved))*layout.SlotSize, layout.SlotSize}
}

// nextSlot returns the place of the next argument, which is of kind k.
func (r *argumentReader) nextSlot(k layout.Kind) (slot layout.Addr) {
	registers := &r.ints
	if k.IsFloat() {
		registers = &r.floats
	}
	if registers.next < registers.end {
		slot = registers.next
		registers.next += registers.step
	} else {
		slot = r.memory
		r.memory += layout.SlotSize
	}
	return slot
}

// next returns the next argument as Java has it.
func (r *argumentReader) next(k layout.Kind) layout.Value {
	slot := r.nextSlot(k)
	switch {
	case k == layout.Reference:
		return layout.RefValue(ccall.Resolve(*slot.Addr()))
	case k == layout.Boolean:
		return layout.BoolValue(*slot.Uint8() != 0)
	case k == layout.Float && r.promoted:
		return layout.FloatValue(float32(*slot.Float64()))
	}
	return slot.Load(k)
}
