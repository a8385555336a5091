package lang

import (
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

func throwableNative(method binding.Method) rt.Native {
	switch method {
	case binding.ThrowableFillInStackTrace:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.Traces.Record(a.Ref(0))
			return layout.RefValue(a.Ref(0))
		}
	case binding.InitStackTraceElements:
		return initStackTraceElements
	case binding.NullPointerMessage:
		return nullMessage
	}
	return nil
}

func initStackTraceElements(t *rt.Thread, a rt.Args) layout.Value {
	if !t.Traces.FillElements(a.Ref(0), a.Ref(1)) {
		return t.Throw(binding.IndexOutOfBoundsException, "")
	}
	return 0
}

func nullMessage(t *rt.Thread, a rt.Args) layout.Value {
	frames, hiddenTop := t.Traces.Decode(*t.Mem.Field(a.Ref(0), t.VM.Known.Backtrace).Ref())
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
