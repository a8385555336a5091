package stack

import (
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Below returns the address under which the stack is free while Go code runs for the frame at anchor.
func Below(anchor layout.Anchor) layout.Addr {
	if anchor.Kind() == layout.AnchorInterpreted {
		return anchor.Addr().Frame().SP
	}
	const stubFrame = 64
	return anchor.Addr() - layout.SavedRegsDistance - stubFrame
}

// FirstLocal returns the address of local 0 of an interpreted method that the frame at caller calls.
func FirstLocal(caller layout.Anchor) layout.Addr {
	if caller.Kind() == layout.AnchorInterpreted {
		return caller.Addr().Frame().SP - 8
	}
	return caller.Addr() - 16 // under the return address
}

// FrameAt returns the address of the frame of a method whose local 0 is at locals.
func FrameAt(locals layout.Addr, m *layout.Method) layout.Addr {
	return locals + 8 - 8*layout.Addr(m.MaxLocals) - layout.FrameSize
}

// Push builds an interpreted frame of m at bci, called by the frame at caller, and returns its anchor.
// Locals and operands are by slot. If the frame is to be in a call, its operands lack the arguments.
// It may overwrite what lies below the caller, so a compiled frame there must have been read first.
func Push(mem layout.Memory, caller layout.Anchor, m *class.Method, bci int, locals, operands []layout.Value) layout.Anchor {
	pc := mem.At(m.Word(bci, 0))
	first := FirstLocal(caller)
	at := FrameAt(first, m.Block())
	for i, v := range locals {
		*(first - layout.Addr(8*i)).Value() = v
	}
	for i, v := range operands {
		*(at - layout.Addr(8*(i+1))).Value() = v
	}
	*at.Frame() = layout.Frame{
		Caller: caller, Locals: first, PC: pc, SP: at - layout.Addr(8*len(operands)), Method: m.Offset,
		Step: uint8(4 * bytecode.Op(m.Code().Bytes[bci]).Len()),
	}
	return layout.Anchor(at) | layout.AnchorInterpreted
}

// MarkCall pushes the frame that marks a call from Go. It has no method, and that zero is also its instruction: the slow one.
func MarkCall(b *layout.Thread, at layout.Addr) *layout.Frame {
	entry := at.Frame()
	*entry = layout.Frame{Caller: b.Anchor, SP: at, PC: layout.AddrOf(&entry.Method), Awaits: layout.Void}
	b.Anchor = layout.Anchor(at) | layout.AnchorInterpreted
	return entry
}
