// Package sampler finds out where a VM spends its CPU time.
//
// At each tick it stops the world and reads the stacks of the threads that were running. The process's
// CPU time since the last tick, less the collector's pauses, is shared evenly among those threads and
// the compilers at work. So the samples add up to the real time, and a thread that waits gets none.
// A thread stops only at a poll, so the compilers add some: see jit.Task.Sampled.
package sampler

import (
	"encoding/binary"
	"slices"
	"sync/atomic"
	"time"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/platform/clock"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/stack"
	"github.com/moka/moka/internal/runtime/thread"
)

// maxDepth bounds the physical frames read from one stack, so that deep recursion does not make pauses long.
const maxDepth = 256

// A Sampler samples one VM. A nil Sampler does nothing.
type Sampler struct {
	vm        *rt.VM
	compiling atomic.Int32
	paused    atomic.Int64 // the collector's time that no sample has had yet
	done      chan struct{}

	cpu     time.Duration // at the last tick
	samples event.Samples
	frames  map[frameKey]int
	stacks  map[string]int
}

type frameKey struct {
	method     *class.Method
	bci, level int
	inlined    bool
}

// Start samples the VM until it halts. It returns nil if nobody wants samples.
func Start(vm *rt.VM) *Sampler {
	if !vm.Events.Wants(event.KindSamples) {
		return nil
	}
	s := &Sampler{
		vm:     vm,
		done:   make(chan struct{}),
		cpu:    clock.ProcessTime(),
		frames: map[frameKey]int{},
		stacks: map[string]int{},
	}
	s.samples.Period = time.Second / time.Duration(vm.Options.SamplesPerSecond)
	const kinds = event.KindCompileStarted | event.KindInstalled | event.KindCompileSkipped | event.KindCollection
	vm.Events.Subscribe(kinds, s.listen)
	go s.run()
	return s
}

// Report emits the samples of a VM that has halted.
func (s *Sampler) Report() {
	if s != nil {
		<-s.done
		s.vm.Events.Emit(s.samples)
	}
}

func (s *Sampler) listen(_ time.Duration, e event.Event) {
	switch e := e.(type) {
	case event.CompileStarted:
		s.compiling.Add(1)
	case event.Collection:
		s.paused.Add(int64(e.Pause))
	default:
		s.compiling.Add(-1)
	}
}

func (s *Sampler) run() {
	defer close(s.done)
	ticker := time.NewTicker(s.samples.Period)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			s.tick()
		case <-s.vm.Halted():
			return
		}
	}
}

func (s *Sampler) tick() {
	world := s.vm.World
	busy := slices.Repeat([]event.Stack{{Activity: "compiler"}}, int(s.compiling.Load()))
	running := slices.DeleteFunc(world.Threads(), func(t *thread.Thread) bool { return !t.InJava() })
	if len(running) > 0 {
		world.Stop(func() {
			for _, t := range world.Threads() { // one that was running may have ended
				if slices.Contains(running, t) {
					busy = append(busy, s.read(t))
				}
			}
		})
	}
	now := clock.ProcessTime()
	spent := now - s.cpu
	s.cpu = now
	if paused := min(spent, time.Duration(s.paused.Swap(0))); paused > 0 {
		s.add(event.Stack{Activity: "collector"}, paused)
		spent -= paused
	}
	if len(busy) == 0 {
		s.add(event.Stack{Activity: "runtime"}, spent)
	}
	for _, stack := range busy {
		s.add(stack, spent/time.Duration(len(busy)))
	}
}

// read returns the stack of a thread. The world is stopped.
func (s *Sampler) read(t *thread.Thread) event.Stack {
	var frames []int
	depth := 0
	t.Owner.(*rt.Thread).Carrier.Physical(func(p stack.Physical) bool {
		if p.Code != nil {
			var keys []frameKey
			for m, bci := range p.Site().Frames {
				keys = append(keys, frameKey{m, bci, p.Code.Level, true})
			}
			if keys == nil { // a poll that cannot deoptimize names no place
				keys = []frameKey{{p.Code.Method, max(0, p.Code.OSR), p.Code.Level, true}}
			}
			keys[len(keys)-1].inlined = false
			for _, key := range keys {
				frames = append(frames, s.frame(key))
			}
		} else if f := p.Anchor.Addr().Frame(); f.Method != 0 {
			frames = append(frames, s.frame(frameKey{method: s.vm.Classes.MethodAt(f.Method), bci: stack.BCI(s.vm.Mem, f)}))
		}
		depth++
		return depth < maxDepth
	})
	if frames == nil {
		return event.Stack{Activity: "runtime"}
	}
	return event.Stack{Frames: frames}
}

func (s *Sampler) frame(key frameKey) int {
	i, ok := s.frames[key]
	if !ok {
		i = len(s.samples.Frames)
		s.frames[key] = i
		frame := event.SampledFrame{Frame: jit.DescribeFrame(key.method, key.bci), Level: key.level, Inlined: key.inlined}
		s.samples.Frames = append(s.samples.Frames, frame)
	}
	return i
}

func (s *Sampler) add(stack event.Stack, cpu time.Duration) {
	key := append([]byte(stack.Activity), 0)
	for _, frame := range stack.Frames {
		key = binary.AppendUvarint(key, uint64(frame))
	}
	i, ok := s.stacks[string(key)]
	if !ok {
		i = len(s.samples.Stacks)
		s.stacks[string(key)], s.samples.Stacks = i, append(s.samples.Stacks, stack)
	}
	s.samples.Stacks[i].Count++
	s.samples.Stacks[i].CPU += cpu
}
