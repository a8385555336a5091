package interp

import (
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Resume runs thawed frames, down to entry, which marks their call from Go. If the newest is in a call, that returns
// a zero of kind result, or throws the pending exception. Otherwise it has just entered a monitor.
func Resume(t *rt.Thread, entry *layout.Frame, inCall bool, result layout.Kind) {
	x := interpreter{Thread: t}
	if top := t.Block.Anchor; inCall {
		x.returnTo(top, result, 0)
		if x.stubSP != 0 && x.stub == layout.StubResume {
			x.stub = layout.StubThawed
		}
	} else if top.Kind() == layout.AnchorSaved {
		x.stub, x.stubSP = layout.StubRestore, top.Addr()-layout.SavedRegsDistance
	}
	x.finish(entry, layout.Void)
}
