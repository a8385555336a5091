package vm

import (
	"context"
	"slices"

	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/thread"
	"github.com/moka/moka/interp"
)

// A rawTarget has at hand all that callRaw needs of a method.
type rawTarget struct {
	method *class.Method
	block  *layout.Method
	result layout.Kind
	floats bool // some arguments travel in floating-point registers
}

func rawTargetOf(b *overload) *rawTarget {
	floats := slices.ContainsFunc(b.params, func(c *javaClass) bool { return c.Kind.IsFloat() })
	return &rawTarget{b.method, b.method.Block(), b.result.Kind, floats}
}

// callRaw is call for a static method whose arguments and result are all raw. Those that it lacks are ignored.
//
// A goroutine that calls compiled code over and over finds its slot's worker ready, with the context already watched,
// no frames and no locks. A visit would have almost nothing to do, so one is made only to end a call that fails.
func (m *VM) callRaw(
	ctx context.Context, target *rawTarget, a, b, c layout.Value,
) (result layout.Value, err error) {
	if ctx == nil || target.floats || target.block.Level == 0 {
		return m.visitRaw(ctx, target.method, a, b, c)
	}
	done := ctx.Done()
	s := m.pool.take(thread.CurrentGoroutine())
	if s == nil {
		return m.visitRaw(ctx, target.method, a, b, c)
	}
	w := s.worker
	ready := w != nil && w.attached && w.watch.channel() == done
	if !ready || done != nil && ctx.Err() != nil {
		s.release()
		return m.visitRaw(ctx, target.method, a, b, c)
	}
	t := w.Thread
	base, block := t.Thread, t.Block
	returned := false
	defer func() {
		if !returned {
			v := visit{worker: w, entered: true, whole: err != nil, outer: m.lifetime}
			v.finish(recover(), &err)
		}
	}()
	base.BreakRun()
	base.Enter()
	w.ctx = ctx
	block.IntArgs[0], block.IntArgs[1], block.IntArgs[2] = a, b, c
	result = interp.CallCode(t, block, target.method.Offset, target.result)
	if block.Exception != 0 {
		return 0, w.catch()
	}
	t.Abort.Restore(new(rt.Mark))
	w.ctx = m.lifetime
	returned = true
	base.Leave()
	base.BreakRun()
	s.release()
	return result, nil
}

func (m *VM) visitRaw(
	ctx context.Context, method *class.Method, a, b, c layout.Value,
) (result layout.Value, err error) {
	var v visit
	defer v.end(&err)
	err = v.begin(ctx, m)
	if err == nil {
		w := v.worker
		w.raw = [...]layout.Value{a, b, c}
		result = w.Call(method, w.raw[:]...)
	}
	return result, v.outcome(err)
}
