//go:build linux

package vm

import (
	"context"
	"slices"
	"unsafe"

	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/interp"
)

// A direct call is the short way into compiled code, for arguments and a result that need no conversion.
//
// A goroutine that calls over and over finds its worker ready, with the context already watched, no frames and no
// locks, and the method in the worker's table. A callScope would have almost nothing to do, so one is made only to end
// a call that fails. Whatever else is unusual is declined before any Java code runs, and left to VM.call, which also
// has the errors for it.

// A methodKey names a method as a siteKey does, or else is that of a typed function.
type methodKey struct {
	className, name string
	declared        *declaredMethod
}

// A declaredMethod is the method of a typed function. Its callers pass any receiver as the first argument.
type declaredMethod struct {
	*overload
	takesReceiver bool
	// fixed, if not nil, is the target of every call. That is a static method whose parameters, which it does not
	// list, are primitives that travel in integer registers. The caller has checked the arguments.
	fixed *directTarget
}

func declare(b *overload) *declaredMethod {
	d := &declaredMethod{overload: b, takesReceiver: b.hasReceiver()}
	isOther := func(t javaType) bool { return !t.IsPrimitive() || t.Kind.IsFloat() }
	if len(b.params) <= layout.IntArgRegs && !slices.ContainsFunc(b.params, isOther) {
		d.fixed = &directTarget{method: b.method.Offset, result: b.result.Kind}
	}
	return d
}

// A directTarget is the method that a key selects for one class of receiver.
type directTarget struct {
	key   methodKey
	class layout.Offset // zero for a static method
	// unloadable is that class, if another could get its offset.
	unloadable *javaClass

	method layout.Offset // zero if the entry is empty
	result layout.Kind
	params []directParam // without the receiver
}

type directParam struct {
	kind     layout.Kind
	class    *javaClass
	accepted layout.Offset // the class of the last object that has fitted, unless that could be unloaded
	place    *layout.Value // in the worker's thread block
}

const directTargetBits = 7

// directTargets is a worker's cache. Like recentSites, it hashes the addresses of names.
type directTargets [1 << directTargetBits]directTarget

// callDirect reports false if it has declined the call. The receiver is nil for a static method, and the kind of
// result that the caller wants is Void to take any.
func (m *VM) callDirect(
	ctx context.Context, key *methodKey, receiver *Object, args []Arg, wanted layout.Kind,
) (result layout.Value, called bool, err error) {
	s := m.goroutines.findQuickly()
	if s == nil || !s.isPlainCall(ctx) {
		return 0, false, nil
	}
	lt := s.own.Load()
	if lt == nil || !lt.mu.TryLock() {
		return 0, false, nil
	}
	w := lt.worker // while it is held, Close cannot unmap the VM's memory
	if w == nil || s.done != nil && (!w.watch.isFor(s.done) || ctx.Err() != nil) {
		lt.mu.Unlock()
		return 0, false, nil
	}
	t := w.Thread
	base, block := t.Thread, t.Block
	returned := false
	defer func() {
		if !returned {
			called = true
			scope := callScope{worker: w, ctx: ctx, caller: s, thread: lt, entered: true, completed: err != nil}
			scope.outer.ctx = m.lifetime
			scope.finish(recover(), &err)
		}
	}()
	s.active, w.ctx, w.cancelled = w, ctx, s.done
	base.BreakRun()
	if !base.TryEnter() {
		base.Enter()
	}
	var target *directTarget
	switch d := key.declared; {
	case d != nil && d.fixed != nil:
		target = d.fixed
		for i := range args {
			block.IntArgs[i] = args[i].bits
		}
	case d != nil && d.takesReceiver:
		target = w.prepareDirect(key, args[0].object, args[1:], wanted)
	default:
		target = w.prepareDirect(key, receiver, args, wanted)
	}
	if target != nil && block.Base.Method(target.method).Level != 0 {
		called = true
		kind := target.result
		if s.done == nil {
			result = interp.CallCode(t, block, target.method, kind)
		} else if value, done := interp.TryCode(t, block, target.method, kind); done {
			result = value
		} else {
			result = w.goOn(kind)
		}
		if block.Exception != 0 {
			return 0, true, w.catch()
		}
		base.ReleaseHandles(0)
	}
	s.active, w.ctx, w.cancelled = nil, m.lifetime, nil
	returned = true
	base.Leave()
	base.UnbindC()
	base.BreakRun()
	lt.mu.Unlock()
	return result, called, nil
}

// isPlainCall reports whether a call is on the goroutine's own thread, with its last context, which has no options.
func (s *goroutineState) isPlainCall(ctx context.Context) bool {
	return isSame(ctx, s.ctx) && ctx != nil && s.active == nil && s.session == nil && s.options == callOptions{}
}

// prepareDirect puts the arguments where compiled code takes them, and returns the target, or nil to decline.
func (w *worker) prepareDirect(key *methodKey, receiver *Object, args []Arg, wanted layout.Kind) *directTarget {
	mem := w.Mem
	var class layout.Offset
	if receiver != nil {
		value, ok := w.usableValue(receiver)
		if !ok {
			return nil
		}
		w.Block.IntArgs[0] = value
		class = mem.ClassOf(value.Ref())
	}
	target := &w.directTargets[key.index(class)]
	isKnown := target.isFor(key, class) && (target.unloadable == nil || target.unloadable == w.VM.Classes.ClassAt(class))
	if !isKnown && !w.findDirectTarget(key, class, target) {
		return nil
	}
	if len(args) != len(target.params) || wanted != target.result && wanted != layout.Void {
		return nil
	}
	for i := range args {
		arg, param := &args[i], &target.params[i]
		if arg.kind != param.kind {
			return nil
		}
		if arg.object == nil {
			*param.place = arg.bits
			continue
		}
		value, ok := w.usableValue(arg.object)
		if !ok || mem.ClassOf(value.Ref()) != param.accepted && !param.accepts(w.ClassOf(value.Ref())) {
			return nil
		}
		*param.place = value
	}
	return target
}

func (p *directParam) accepts(c *javaClass) bool {
	fits := c.IsSubtypeOf(p.class)
	if fits && !c.IsUnloadable() {
		p.accepted = c.Offset
	}
	return fits
}

func (key *methodKey) index(class layout.Offset) uint64 {
	addresses := addressOf(key.name) ^ addressOf(key.className)<<7 ^ uintptr(unsafe.Pointer(key.declared))
	return (uint64(addresses) ^ uint64(class)<<16) * goldenRatio >> (64 - directTargetBits)
}

func (t *directTarget) isFor(key *methodKey, class layout.Offset) bool {
	return t.class == class && t.key.declared == key.declared && t.method != 0 &&
		isSameString(t.key.name, key.name) && isSameString(t.key.className, key.className)
}

func addressOf(s string) uintptr { return uintptr(unsafe.Pointer(unsafe.StringData(s))) }

// isSameString compares the identities of two strings. Unlike ==, it calls nothing.
func isSameString(a, b string) bool { return addressOf(a) == addressOf(b) && len(a) == len(b) }

// findDirectTarget fills in a target from what the worker has looked up already, and reports whether it could.
func (w *worker) findDirectTarget(key *methodKey, classOffset layout.Offset, target *directTarget) bool {
	var class *javaClass
	if classOffset != 0 {
		class = w.VM.Classes.ClassAt(classOffset)
	}
	var b *overload
	if key.declared != nil {
		b = key.declared.overload
	} else {
		b = w.sites[siteKey{class, key.className, key.name}].onlyOverload()
	}
	if b == nil || b.method.IsConstructor() || b.hasReceiver() != (class != nil) {
		return false
	}
	found := directTarget{key: *key, method: b.method.Offset, result: b.result.Kind, params: target.params[:0]}
	places := rt.ArgumentCursor{Block: w.Block}
	if class != nil {
		selected, err := class.Select(b.method)
		if err != nil {
			return false
		}
		found.class, found.method = classOffset, selected.Offset
		if class.IsUnloadable() {
			found.unloadable = class
		}
		places.Next(layout.Reference)
	}
	for _, t := range b.explicitParams() {
		found.params = append(found.params, directParam{kind: t.Kind, class: t.javaClass, place: places.Next(t.Kind)})
	}
	*target = found
	return true
}
