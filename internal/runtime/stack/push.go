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
		return caller.Addr().Frame().SP - layout.SlotSize
	}
	return caller.Addr() - 2*layout.SlotSize // under the return address
}

// FrameAt returns the address of the frame of a method whose local 0 is at locals.
func FrameAt(locals layout.Addr, m *layout.Method) layout.Addr {
	return locals + layout.SlotSize - layout.SlotSize*layout.Addr(m.MaxLocals) - layout.FrameSize
}

// Push builds an interpreted frame of m at bci, called by the frame at caller, and returns its anchor.
// Locals and operands are by slot. If the frame is to be in a call, its operands lack the arguments.
// It may overwrite what lies below the caller, so a compiled frame there must have been read first.
func Push(
	mem layout.Memory, caller layout.Anchor, m *class.Method, bci int, locals, operands []layout.Value,
) layout.Anchor {
	pc := mem.At(m.Word(bci, 0)) // first, since this sets MaxLocals
	firstLocal := FirstLocal(caller)
	at := FrameAt(firstLocal, m.Block())
	f := at.Frame()
	*f = layout.Frame{
		Caller: caller,
		Locals: firstLocal,
		PC:     pc,
		SP:     at - layout.Addr(layout.SlotSize*len(operands)),
		Method: m.Offset,
		Step:   uint8(wordSize * bytecode.Op(m.Code().Bytes[bci]).Len()),
	}
	for i, v := range locals {
		*f.Local(i).Value() = v
	}
	for i, v := range operands {
		*f.Operand(i).Value() = v
	}
	return layout.Anchor(at) | layout.AnchorInterpreted
}

// MarkCall pushes the frame that marks a call from Go.
func MarkCall(b *layout.Thread, at layout.Addr) *layout.Frame {
	entry := markCall(at, b.Anchor)
	b.Anchor = layout.Anchor(at) | layout.AnchorInterpreted
	return entry
}

// markCall builds a frame that marks a call from Go. Its PC points to its own Method, which is zero. As an
// instruction word, zero makes the interpreter's inner loop return to the outer one.
func markCall(at layout.Addr, caller layout.Anchor) *layout.Frame {
	entry := at.Frame()
	*entry = layout.Frame{Caller: caller, SP: at, PC: layout.AddrOf(&entry.Method), Awaits: layout.Void}
	return entry
}
