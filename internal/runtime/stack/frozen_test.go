package stack

import (
	"slices"
	"strings"
	"testing"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/thread"
)

// physicalFrames is the number of frames in mixedStack.
const physicalFrames = 3

// A continuation is the frames of mixedStack, with two arrays outside the Java heap.
type continuation struct {
	*fixture
	freezer *Freezer
	frozen  Frozen
}

func newContinuation(t *testing.T) *continuation {
	const lease, arraySize = lockedObject + 1, 2048
	f := newFixture(t)
	room, err := addrspace.Map(2*arraySize, addrspace.ForVM)
	must(t, err)
	t.Cleanup(func() { room.Unmap() })
	middle := room.Start + arraySize
	return &continuation{
		fixture: f,
		freezer: f.NewFreezer(func(...layout.Ref) layout.Ref { return lease }),
		frozen:  Frozen{start: room.Start, end: middle, refs: middle, refsEnd: middle + arraySize},
	}
}

// freeze takes the frames and the locks of t, and returns the bytes that it has written to the Object[].
func (c *continuation) freeze(t *thread.Thread, base layout.Addr) int {
	c.freezer.Scan(t, c.frozen, base, t.Block.Anchor, t.LockCount())
	_, size := c.freezer.Store(t, c.frozen, base, t.Block.Anchor, Note{Waiter: 7})
	return size
}

// mount thaws some frames on a new thread, and not at the top of its stack.
func (c *continuation) mount(count int) (t *thread.Thread, base layout.Addr) {
	t = c.newThread()
	base = baseOf(t) - 1008
	c.freezer.Mount(t, c.frozen, base, count)
	return t, base
}

func (c *continuation) references() []layout.Ref {
	return layout.Slice[layout.Ref](c.frozen.refs, c.frozen.Lengths().Refs)
}

// collect moves each object that the Object[] refers to by a distance.
func (c *continuation) collect(distance layout.Ref) {
	for i, r := range c.references() {
		if r != 0 {
			c.references()[i] += distance
		}
	}
}

func (c *continuation) describeFrozen() string {
	return c.describe(func(yield func(Physical) bool) { c.WalkFrozen(c.frozen, yield) })
}

func TestThawsOnAnotherStack(t *testing.T) {
	c := newContinuation(t)
	first, _ := c.mixedStack()
	first.PushLock(layout.LockEntry{Object: lockedObject})
	first.PushLock(layout.LockEntry{Object: lockedObject, Nested: 1})
	c.freeze(first, baseOf(first))
	if frames, locks := c.describeFrozen(), slices.Collect(c.frozen.Locks); frames != mixedFrames || len(locks) != 2 {
		t.Errorf("the frozen frames are %s, with the locks %v", frames, locks)
	}
	c.collect(100)
	second, _ := c.mount(physicalFrames)
	c.checkMixed(second, 100)
	want := []layout.LockEntry{{Object: lockedObject + 100}, {Object: lockedObject + 100, Nested: 1}}
	if !slices.Equal(second.Locks(), want) {
		t.Errorf("the locks are %v, want %v", second.Locks(), want)
	}
	if c.frozen.Note().Waiter != 7 || c.frozen.Size() != 0 || slices.Max(c.references()) != 0 {
		t.Errorf("the note is %v, and %d bytes and the references %#x are left",
			c.frozen.Note(), c.frozen.Size(), c.references())
	}
}

func TestSwitchMovesOnlyThawedFrames(t *testing.T) {
	for _, test := range []struct {
		count          int
		thawed, frozen string
		elements       int
	}{
		{1, "inner@0", "inlined@2 compiled@2 outer@2", 1},
		{2, "inner@0 inlined@2 compiled@2", "outer@2", 4},
	} {
		c := newContinuation(t)
		first, _ := c.mixedStack()
		c.freeze(first, baseOf(first))
		second, base := c.mount(test.count)
		thawed := c.describe(func(yield func(Physical) bool) { c.Physical(second, yield) })
		if frozen := c.describeFrozen(); thawed != test.thawed || frozen != test.frozen {
			t.Errorf("of %d frames wanted, %q have thawed and %q have not", test.count, thawed, frozen)
		}
		c.collect(100)
		c.VisitRoots(second, func(root *layout.Ref) { *root += 100 })
		if size := c.freeze(second, base); size != test.elements*layout.RefSize {
			t.Errorf("freezing %s has written %d bytes of references", thawed, size)
		}
		third, _ := c.mount(physicalFrames)
		c.checkMixed(third, 100)
	}
}

// OSR makes an interpreted caller await a result from compiled code, and may find the barrier in its place.
func TestFrozenCallerLearnsWhatItAwaits(t *testing.T) {
	c := newContinuation(t)
	first, sp := c.mixedStack()
	outer := baseOf(first) - stubCaller(sp+frameSize).Addr()
	c.freeze(first, baseOf(first))
	second, base := c.mount(2)
	(base - outer).Frame().Awaits = layout.Double
	c.freeze(second, base)
	for _, count := range []int{2, physicalFrames} {
		next, base := c.mount(count)
		if got := (base - outer).Frame().Awaits; got != layout.Double {
			t.Errorf("with %d frames thawed, it awaits %v", count, got)
		}
		c.freeze(next, base)
	}
}

func TestFindLocalLeavesFramesFrozen(t *testing.T) {
	c := newContinuation(t)
	first, _ := c.mixedStack()
	c.freeze(first, baseOf(first))
	c.mount(1)
	c.collect(100)
	for name, want := range map[string]layout.Ref{
		"inner": 0, "inlined": compiledWideSlot + 100, "compiled": compiledSlot + 100, "outer": outerLocal + 100,
	} {
		if got := c.freezer.FindLocal(c.frozen, 0, func(m *class.Method) bool { return m.Name == name }); got != want {
			t.Errorf("local 0 of %s is %#x, want %#x", name, got, want)
		}
	}
	if got := c.describeFrozen(); !strings.HasPrefix(got, "inlined@2") {
		t.Errorf("the frozen frames are %s", got)
	}
}

func TestFramesThawMarked(t *testing.T) {
	for _, markedBefore := range []bool{true, false} {
		c := newContinuation(t)
		first, sp := c.mixedStack()
		if markedBefore {
			Mark(first, sp, c.code.Start+sitePC)
		}
		c.freeze(first, baseOf(first))
		if !markedBefore {
			if !c.Leases.Held()[c.code] {
				t.Error("code with a frozen frame may be freed")
			}
			c.code.Advance(codecache.Invalidated)
		}
		second, _ := c.mount(physicalFrames)
		c.checkMixed(second, 0)
		if len(first.Swapped) != 0 || len(second.Swapped) != 1 {
			t.Errorf("marked before freezing: %v; the marks are %v and %v", markedBefore, first.Swapped, second.Swapped)
		}
	}
}
