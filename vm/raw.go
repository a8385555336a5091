//go:build linux

package vm

import (
	"context"
	"slices"

	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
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
	floats := slices.ContainsFunc(b.params, func(t javaType) bool { return t.Kind.IsFloat() })
	return &rawTarget{b.method, b.method.Block(), b.result.Kind, floats}
}

// callRaw is call for a static method whose arguments and result are all raw. Those that it lacks are ignored.
//
// A goroutine that calls compiled code over and over finds its worker ready, with the context already watched, no
// frames and no locks. A visit would have almost nothing to do, so one is made only to end a call that fails.
func (m *VM) callRaw(
	ctx context.Context, target *rawTarget, a, b, c layout.Value,
) (result layout.Value, err error) {
	s := m.goroutines.findQuickly()
	if s == nil || target.floats || !s.isPlainCall(ctx) {
		return m.visitRaw(ctx, target.method, a, b, c)
	}
	lt := s.own.Load()
	if lt == nil || !lt.mu.TryLock() {
		return m.visitRaw(ctx, target.method, a, b, c)
	}
	w := lt.worker // while it is held, Close cannot unmap the method's block
	if w == nil || target.block.Level == 0 || s.done != nil && (!w.watch.isFor(s.done) || ctx.Err() != nil) {
		lt.mu.Unlock()
		return m.visitRaw(ctx, target.method, a, b, c)
	}
	t := w.Thread
	base, block := t.Thread, t.Block
	returned := false
	defer func() {
		if !returned {
			scope := callScope{worker: w, ctx: ctx, caller: s, thread: lt, entered: true, completed: err != nil}
			scope.outer.ctx = m.lifetime
			scope.finish(recover(), &err)
		}
	}()
	s.active, w.ctx, w.cancelled = w, ctx, s.done
	base.BreakRun()
	base.Enter()
	block.IntArgs[0], block.IntArgs[1], block.IntArgs[2] = a, b, c
	if s.done == nil {
		result = interp.CallCode(t, block, target.method.Offset, target.result)
	} else if value, done := interp.TryCode(t, block, target.method.Offset, target.result); done {
		result = value
	} else {
		result = w.goOn(target.result)
	}
	if block.Exception != 0 {
		return 0, w.catch()
	}
	t.Abort.Restore(new(rt.Mark))
	s.active, w.ctx, w.cancelled = nil, m.lifetime, nil
	returned = true
	base.Leave()
	base.BreakRun()
	lt.mu.Unlock()
	return result, nil
}

// isPlainCall reports whether a call is on the goroutine's own thread, with its last context, which has no traits.
func (s *goroutineState) isPlainCall(ctx context.Context) bool {
	return isSame(ctx, s.ctx) && ctx != nil && s.active == nil && s.session == nil && s.options == callOptions{}
}

func (m *VM) visitRaw(
	ctx context.Context, method *class.Method, a, b, c layout.Value,
) (result layout.Value, err error) {
	var scope callScope
	defer scope.end(&err)
	err = scope.begin(ctx, m)
	if err == nil {
		w := scope.worker
		w.raw = [...]layout.Value{a, b, c}
		result = w.run(method, w.raw[:]...)
	}
	return result, scope.outcome(err)
}
