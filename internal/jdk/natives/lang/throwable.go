package lang

import (
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

func throwableNative(name string) rt.Native {
	switch name {
	case "fillInStackTrace":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.FillInStackTrace(a.Ref(0))
			return layout.RefValue(a.Ref(0))
		}
	case "initStackTraceElements":
		return initStackTraceElements
	case "getExtendedNPEMessage":
		return nullMessage
	}
	return nil
}

func initStackTraceElements(t *rt.Thread, a rt.Args) layout.Value {
	if !t.SetStackTrace(a.Ref(0), a.Ref(1)) {
		return t.Throw("java/lang/IndexOutOfBoundsException", "")
	}
	return 0
}

func nullMessage(t *rt.Thread, a rt.Args) layout.Value {
	frames, hiddenTop := t.Backtrace(*t.Mem.Field(a.Ref(0), t.VM.Known.Backtrace).Ref())
	if !t.VM.Options.ShowCodeDetailsInExceptionMessages || len(frames) == 0 || hiddenTop || frames[0].Method.IsNative() {
		return 0
	}
	m := frames[0].Method
	message := bytecode.NullMessage(m.Bytecode(), frames[0].BCI, m.Code().Locals())
	if message == "" {
		return 0
	}
	return layout.RefValue(t.NewName(message))
}
