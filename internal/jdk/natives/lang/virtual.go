package lang

import (
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

func virtualThreadNative(method binding.Method) rt.Native {
	pin := func(change int32) rt.Native {
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			t.Block.Pins += change
			return 0
		}
	}
	switch method {
	case binding.ContinuationIsSupported:
		return func(*rt.Thread, rt.Args) layout.Value { return layout.BoolValue(true) }
	case binding.ContinuationEnterSpecial:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.Carrier.Enter(a.Ref(0), a.Bool(1), a.Bool(2))
			return 0
		}
	case binding.ContinuationDoYield:
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.IntValue(t.Carrier.Yield()) }
	case binding.ContinuationIsPinned:
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.IntValue(t.Carrier.PinnedWithin(a.Ref(0))) }
	case binding.ContinuationPin:
		return pin(1)
	case binding.ContinuationUnpin:
		return pin(-1)
	case binding.VirtualThreadTakeUnblocked:
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.RefValue(rt.TakeUnblocked(t)) }
	case binding.VirtualThreadNotifyDebugger, binding.VirtualThreadPostPinnedEvent: // there is no debugger or recorder
		return rt.Nothing
	}
	return nil
}
