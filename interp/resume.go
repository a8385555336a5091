package interp

import (
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// Resume runs thawed frames until the newest is one that marks a call from Go, and leaves the anchor there.
//
// If the first of them is in a call, that throws the pending exception or returns. An interpreted frame then gets a
// zero of kind result, and a compiled one the results in the thread block. Otherwise it has just entered a monitor.
func Resume(t *rt.Thread, inCall bool, result layout.Kind) {
	x, b := interpreter{Thread: t}, t.Block
	switch top := b.Anchor; {
	case inCall && top.Kind() == layout.AnchorCall && b.Exception == 0:
		t.Thread.Run(layout.StubThawed, top.Addr())
		if b.Exit == layout.ExitReturn && !b.LostPage {
			if f := b.Anchor.Addr().Frame(); f.MarksGoCall() && f.Awaits == layout.Void {
				return // they have run only compiled code
			}
		}
		x.followExit()
	case inCall:
		x.returnTo(top, result, 0)
	case top.Kind() == layout.AnchorSaved:
		x.stub, x.stubSP = layout.StubRestore, top.Addr()-layout.SavedRegsDistance
	}
	x.run()
}
