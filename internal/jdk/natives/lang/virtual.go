package lang

import (
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

func continuationNative(name string) rt.Native {
	pin := func(change int32) rt.Native {
		return func(t *rt.Thread, _ rt.Args) layout.Value {
			t.Block.Pins += change
			return 0
		}
	}
	switch name {
	case "registerNatives":
		return rt.Nothing
	case "isSupported0":
		return func(*rt.Thread, rt.Args) layout.Value { return layout.BoolValue(true) }
	case "enterSpecial":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			t.EnterContinuation(a.Ref(0), a.Bool(1), a.Bool(2))
			return 0
		}
	case "doYield":
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.IntValue(t.Yield()) }
	case "isPinned0":
		return func(t *rt.Thread, a rt.Args) layout.Value { return layout.IntValue(t.PinnedWithin(a.Ref(0))) }
	case "pin":
		return pin(1)
	case "unpin":
		return pin(-1)
	}
	return nil
}

func virtualThreadNative(name string) rt.Native {
	if name == "takeVirtualThreadListToUnblock" {
		return func(t *rt.Thread, _ rt.Args) layout.Value { return layout.RefValue(t.TakeUnblocked()) }
	}
	return rt.Nothing // the others tell debuggers and recorders, of which there are none
}
