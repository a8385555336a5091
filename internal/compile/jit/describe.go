package jit

import (
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/class"
)

// Describe returns what the logs show of a method.
func Describe(m *class.Method) event.Method {
	d := event.Method{
		Class:        m.Class.LogName(),
		Name:         classfile.ToUTF8(m.Name),
		Descriptor:   classfile.ToUTF8(m.Descriptor),
		File:         classfile.ToUTF8(m.Class.File.SourceFile()),
		JDK:          m.Class.Loader.IsBoot() || strings.HasPrefix(m.Class.Source(), "jrt:"),
		Static:       m.IsStatic(),
		Synchronized: m.IsSynchronized(),
		Native:       m.IsNative(),
	}
	if code := m.Code(); code != nil {
		d.Bytes = len(code.Bytes)
		d.HasHandlers = len(code.Handlers) > 0
		d.HasMonitors = entersMonitor(code.Bytes)
	}
	return d
}

// entersMonitor reports whether code, which may not be verified, has a monitorenter.
func entersMonitor(code []byte) bool {
	for bci := 0; bci < len(code); {
		in, err := bytecode.DecodeChecked(code, bci)
		if err != nil {
			return false
		}
		if in.Op == bytecode.Monitorenter {
			return true
		}
		bci = in.Next
	}
	return false
}

// DescribeFrame returns what the logs show of a place in a method.
func DescribeFrame(m *class.Method, bci int) event.Frame {
	return event.Frame{Method: Describe(m), BCI: bci, Line: LineAt(m, bci)}
}

// LineAt returns the source line of an instruction, or zero.
func LineAt(m *class.Method, bci int) int {
	if code := m.Code(); code != nil {
		return max(0, code.LineAt(bci))
	}
	return 0
}
