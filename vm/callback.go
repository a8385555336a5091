//go:build linux

package vm

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A Callback is a Go function that Java calls with no reflection and no allocation. Callback0 and its kin make one,
// and SetNative and Implement take it in place of a plain function. On a thread that Java has started, it must not
// call runtime.Goexit, which would close the VM.
type Callback struct {
	params []reflect.Type
	result reflect.Type
	// adapt returns the function's body for Java parameter and result types that fit it.
	adapt func(w *worker, params []javaType, result javaType) rt.Native
}

// A body is a Go function that works on Java values.
type body func(*worker, rt.Args) (layout.Value, error)

// SetNative makes fn the body of a native method, or of each overload that it fits.
//
// fn is a Callback or any Go function. It may start with a context.Context, which is that of any call from Go that
// led to it, but also ends with Close. For an instance method, the receiver may come next.
// Its results are the Java result, if any, and optionally an error, which is thrown; so is a panic.
// What it writes to a slice for an array or a list goes back to Java.
// It may call the VM, and those calls run on the same Java thread. It may run on any goroutine.
func (m *VM) SetNative(ctx context.Context, class, method string, fn any) error {
	callback, err := callbackOf(fn, nil)
	if err != nil {
		return fmt.Errorf("vm: %s.%s: %w", class, method, err)
	}
	return m.call(ctx, func(w *worker) error {
		if c := w.loadClass(class); c != nil { // not initialised, as its initialiser may need the method
			return w.setNative(c, method, callback)
		}
		return nil
	})
}

func (w *worker) setNative(c *javaClass, name string, callback Callback) error {
	err, bound := fmt.Errorf("vm: %v declares no native method %s", c, name), false
	matches := func(m *class.Method) bool { return m.Class == c && m.IsNative() && isCalled(m, name) }
	for _, method := range methodsOf(c, matches) {
		b, thrown := w.specialize(method, rawType(c))
		if thrown != nil {
			return thrown
		}
		var run rt.Native
		run, err = callback.bodyFor(w, b)
		if err == nil {
			w.VM.Bind(method, run)
			bound = true
		}
	}
	if bound {
		return nil
	}
	return err
}

// native returns a body as the runtime takes it.
func (m *VM) native(run body) rt.Native {
	return func(t *rt.Thread, args rt.Args) layout.Value {
		w := m.workerOf(t)
		outer := w.beginCallback()
		value, err := run(w, args)
		w.endCallback(outer)
		w.fail(err)
		return value
	}
}

// A callbackMark is the state of a worker's conversions, when Java calls Go.
type callbackMark struct {
	conversion
	args int
}

func (w *worker) beginCallback() callbackMark {
	mark := callbackMark{w.conversion, len(w.args)}
	w.conversion = conversion{}
	return mark
}

// endCallback also drops what a conversion that failed has left.
func (w *worker) endCallback(mark callbackMark) {
	w.conversion, w.args, w.held = mark.conversion, w.args[:mark.args], w.held[:mark.args]
}

// bodyFor adapts the callback to a method, if its types fit.
func (c Callback) bodyFor(w *worker, b *overload) (rt.Native, error) {
	params := b.params
	skip := b.hasReceiver() && len(c.params) == len(params)-1
	if skip {
		params = params[1:]
	}
	mayReceive := func(t reflect.Type, param javaType) bool { return w.mayReceive(t, param.erasure()) }
	if !slices.EqualFunc(c.params, params, mayReceive) {
		return nil, fmt.Errorf("vm: %v: its parameters do not fit %v", b, c.params)
	}
	isVoid := c.result == reflect.TypeFor[Void]()
	if b.result.Kind != layout.Void && (isVoid || !w.mayConvert(c.result, b.result)) {
		return nil, fmt.Errorf("vm: %v: the result %v does not fit it", b, c.result)
	}
	run := c.adapt(w, params, b.result)
	if skip {
		return func(t *rt.Thread, args rt.Args) layout.Value { return run(t, args.Rest()) }, nil
	}
	return run, nil
}

// runGoCode runs Go code that Java has called, which may panic or call the VM.
func (w *worker) runGoCode(guard *argumentGuard, f func() error) (err error) {
	completed := false
	w.Leave()
	defer func() {
		if !completed {
			err = w.reenterAfter(recover())
		}
	}()
	err, completed = guard.use(f), true
	w.reenter()
	return err
}

func (w *worker) reenter() {
	w.awaitAbandoned()
	w.Enter()
}

// awaitAbandoned waits for any nested call that the callback has abandoned, which has the thread until it ends.
func (w *worker) awaitAbandoned() {
	if w.abandoned.Load() != 0 {
		s, _ := w.vm.goroutines.find() // that has worked for the nested call
		s.awaitAbandoned(nil)
	}
}

// reenterAfter is reenter after a panic, which it returns as an error. With no fault the goroutine is ending, and
// stays outside the Java state. If that is the one of a thread that Java started, nothing can unwind its frames, and
// others would wait for it for ever. So the VM halts.
func (w *worker) reenterAfter(fault any) error {
	if fault == nil {
		w.awaitAbandoned()
		if w.owner == nil {
			w.vm.lostThread.Store(true)
			w.VM.Halt(1)
		}
		return nil
	}
	w.reenter()
	return &PanicError{fault, debug.Stack()}
}

// fail throws the error of a callback, if there is one.
func (w *worker) fail(err error) { w.failAs(binding.RuntimeException, err) }

// failAs is fail with the class for an error that names none.
func (w *worker) failAs(className string, err error) {
	if err == nil {
		return
	}
	outer := w.beginCallback()
	w.throw(className, err)
	w.endCallback(outer)
	if w.IsAborting() { // the function may have seen that before the thread was told
		w.Abort.Poke()
	}
}

// callbackOf returns a Callback as it is, and one that uses reflection for a plain function, which a guard may revoke.
func callbackOf(fn any, guard *argumentGuard) (Callback, error) {
	if c, ok := fn.(Callback); ok && c.adapt != nil {
		return c, nil
	}
	f := reflect.ValueOf(fn)
	if f.Kind() != reflect.Func || f.IsNil() || f.Type().IsVariadic() {
		return Callback{}, fmt.Errorf("%T is not a function with a fixed number of parameters", fn)
	}
	c, results := Callback{params: paramsOf(f.Type()), result: reflect.TypeFor[Void]()}, slices.Collect(f.Type().Outs())
	fails := len(results) > 0 && results[len(results)-1] == reflect.TypeFor[error]()
	if fails {
		results = results[:len(results)-1]
	}
	if len(results) > 1 {
		return Callback{}, errors.New("the function has more results than a value and an error")
	} else if len(results) == 1 {
		c.result = results[0]
	}
	c.adapt = func(w *worker, params []javaType, result javaType) rt.Native {
		return w.vm.native(func(w *worker, args rt.Args) (layout.Value, error) {
			return w.callReflectively(f, fails, guard, args, params, result)
		})
	}
	return c, nil
}

// paramsOf returns the parameters of a function that stand for Java's.
func paramsOf(fn reflect.Type) []reflect.Type {
	params := slices.Collect(fn.Ins())
	if len(params) > 0 && params[0] == reflect.TypeFor[context.Context]() {
		return params[1:]
	}
	return params
}

func (w *worker) callReflectively(
	f reflect.Value, fails bool, guard *argumentGuard, args rt.Args, params []javaType, result javaType,
) (layout.Value, error) {
	var in, out []reflect.Value
	var loans []loan
	if f.Type().NumIn() > len(params) {
		in = append(in, reflect.ValueOf(w.callbackContext()))
	}
	for i, declared := range params {
		v := reflect.New(f.Type().In(len(in))).Elem()
		if err := w.toGo(args.Value(i), declared.erasure(), v); err != nil {
			return 0, err
		}
		in, loans = append(in, v), lend(loans, i, v)
	}
	call := func() (err error) {
		out = f.Call(in)
		if fails {
			err, _ = out[len(out)-1].Interface().(error)
		}
		return err
	}
	err := w.runGoCode(guard, func() error {
		if w.owner == nil { // the thread would not survive runtime.Goexit, which is how a test fails
			return w.send(call).wait()
		}
		return call()
	})
	err = w.giveBackAll(loans, args, params, err)
	if err != nil || result.Kind == layout.Void {
		return 0, err
	}
	return w.toJava(out[0], result)
}

// mayConvert reports whether some value of a Go type converts to a Java one.
func (w *worker) mayConvert(from reflect.Type, to javaType) bool {
	return isAny(from) || w.costOf(reflect.Zero(from), to, 0) != impossible
}
