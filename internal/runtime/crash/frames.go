package crash

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/moka/moka/internal/compile/disasm"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/stack"
)

// linkRegister holds the return address in arm64 code that has made no frame.
const linkRegister = 30

// frames yields a line for each Java frame, the newest first.
func (c *Crash) frames(yield func(string) bool) {
	if fault, ok := c.Cause.(layout.Fault); ok {
		if !yield(c.describe(&fault)) {
			return
		}
		switch {
		case !fault.InC:
			c.Thread.Block.Anchor = c.callerOf(&fault)
		case fault.InJava: // a critical downcall has published no frame
			c.Thread.Block.Anchor = 0
		}
	}
	w := c.Walker
	if c.Thread.Block.Anchor == 0 {
		return
	}
	c.Frames(func(p stack.Physical) bool {
		if p.Code == nil {
			f := p.Interpreted()
			if f == nil {
				return true
			}
			return yield(line("j", stack.Frame{Method: w.Classes.MethodAt(f.Method), BCI: stack.BCI(w.Mem, f)}))
		}
		kind := fmt.Sprintf("J %d level %d", p.Code.ID, p.Code.Level)
		for m, bci := range p.Site().Frames {
			if !yield(line(kind, stack.Frame{Method: m, BCI: bci})) {
				return false
			}
		}
		return true
	})
}

func line(kind string, f stack.Frame) string { return fmt.Sprintf("%s  %v @ %d", kind, f, f.BCI) }

// callerOf finds the newest whole frame. The code stopped at no site, so this looks for the first return address
// from where the code's frame should end.
func (c *Crash) callerOf(f *layout.Fault) layout.Anchor {
	at, end := f.SP, c.Thread.StackTop
	if at < c.Thread.Block.StackLimit-layout.StackRedZone || at >= end {
		return 0
	}
	code := c.Walker.Code.Lookup(f.PC + 1)
	if code != nil && at%16 == 0 { // on amd64, code with no frame has only its return address on the stack
		at += layout.Addr(code.FrameSize) - 8
	}
	// On arm64 it has not even that. After a call, the link register leads back into the code itself.
	if link := f.Regs[linkRegister]; runtime.GOARCH == "arm64" && c.isReturnAddress(link) {
		isSaved := *(at | 8).Addr() == link
		leadsToCaller := code == nil || c.Walker.Code.Lookup(link) != code
		if !isSaved && leadsToCaller {
			at = f.SP - 8
			*at.Addr() = link
		}
	}
	// A stack pointer is a multiple of 16, and the return address lies just below it.
	for at |= 8; at < end; at += 16 {
		if c.isReturnAddress(*at.Addr()) {
			return layout.Anchor(at+8) | layout.AnchorCall
		}
	}
	return 0
}

func (c *Crash) isReturnAddress(pc layout.Addr) bool {
	if code := c.Walker.Code.Lookup(pc); code != nil {
		_, ok := code.Site(pc)
		return ok
	}
	isStub := func(s layout.Stub) bool { return pc == c.Walker.Mem.Stub(s) }
	return isStub(layout.StubReturned) || isStub(layout.StubReturnedToC) || isStub(layout.StubDeoptimized)
}

func (c *Crash) describe(f *layout.Fault) string {
	pc := f.PC
	if f.InC {
		return "C  " + c.Symbol(pc)
	}
	if code := c.Walker.Code.Lookup(pc + 1); code != nil {
		entry := ""
		if code.OSR != jit.NoOSR {
			entry = fmt.Sprintf(", entered at %d", code.OSR)
		}
		return fmt.Sprintf("J %d level %d  %v%s%s [%#x+%#x]",
			code.ID, code.Level, code.Method, code.Method.Descriptor, entry, code.Start, pc-code.Start)
	}
	if number, start := c.stubAt(pc); start != 0 {
		return fmt.Sprintf("v  stub %d [%#x+%#x]", number, start, pc-start)
	}
	return fmt.Sprintf("?  %#x, which is no code", pc)
}

// stubAt returns the stub that pc lies in, or a start of zero. The stubs come first in the cache.
func (c *Crash) stubAt(pc layout.Addr) (number int, start layout.Addr) {
	const longest = 16 << 10
	for i, at := range c.Walker.Mem.Globals().Stubs {
		if at > start && at <= pc && pc-at < longest {
			number, start = i, at
		}
	}
	return number, start
}

func writeRegisters(w io.Writer, f *layout.Fault) {
	names := strings.Fields("rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15")
	if runtime.GOARCH == "arm64" {
		names = nil
		for i := range 31 {
			names = append(names, fmt.Sprint("x", i))
		}
		names = append(names, "sp")
	}
	io.WriteString(w, "\nRegisters:")
	for i, name := range names {
		if i%4 == 0 {
			io.WriteString(w, "\n")
		}
		fmt.Fprintf(w, " %3s=%#016x", name, f.Regs[i])
	}
	io.WriteString(w, "\n")
}

// writeInstructions disassembles the code around pc.
func (c *Crash) writeInstructions(w io.Writer, pc layout.Addr) {
	const before, after = 40, 16
	var code jit.Code
	_, start := c.stubAt(pc)
	if record := c.Walker.Code.Lookup(pc + 1); record != nil {
		start = record.Start
		code = jit.Code{Bytes: record.Bytes(), Maps: record.Maps}
	} else if start != 0 {
		code.Bytes = start.Bytes(int(min(pc+64, c.Walker.Code.Usage().Top) - start))
	} else {
		return
	}
	arch := jit.HostTarget(0).Arch
	lines := slices.Collect(strings.Lines(disasm.Listing(arch, &code)))
	byOffset := func(in disasm.Instruction, offset int) int { return in.Offset - offset }
	at, _ := slices.BinarySearchFunc(disasm.Decode(arch, code.Bytes), int(pc-start), byOffset)
	fmt.Fprintf(w, "\nInstructions, from %#x:\n", start)
	for i := max(0, at-before); i < min(len(lines), at+after); i++ {
		mark := "  "
		if i == at {
			mark = "=>"
		}
		io.WriteString(w, mark+lines[i])
	}
}
