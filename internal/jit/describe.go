package jit

import (
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/class"
	"github.com/moka/moka/internal/event"
)

// Describe returns what the logs show of a method.
func Describe(m *class.Method) event.Method {
	d := event.Method{Class: m.Class.Name, Name: m.Name, Descriptor: m.Descriptor,
		Static: m.IsStatic(), Synchronized: m.IsSynchronized(), Native: m.IsNative()}
	if code := m.Code(); code != nil {
		d.Bytes, d.HasHandlers = len(code.Bytes), len(code.Handlers) > 0
		for bci := 0; bci < len(code.Bytes) && !d.HasMonitors; {
			in, err := bytecode.DecodeChecked(code.Bytes, bci)
			if err != nil {
				break
			}
			d.HasMonitors, bci = in.Op == bytecode.Monitorenter, in.Next
		}
	}
	return d
}
