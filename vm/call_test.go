package vm_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/moka/moka/vm"
)

func TestConversions(t *testing.T) {
	m, ctx := start(t, vm.Config{Options: []string{"-XX:+ScavengeALot"}}), t.Context()
	builder := must[*vm.Object](t)(m.NewObject(ctx, "java.lang.StringBuilder"))
	type name string
	for _, c := range []struct {
		method string
		args   []any
		want   any
	}{
		{"add", []any{1, int8(-3)}, int32(-2)},
		{"asByte", []any{-128}, int8(-128)},
		{"asByte", []any{byte(200)}, int8(-56)},
		{"asLong", []any{byte(200)}, int64(200)},
		{"asLong", []any{uint64(math.MaxInt64)}, int64(math.MaxInt64)},
		{"asFloat", []any{0.5}, float32(0.5)},
		{"asFloat", []any{0.1}, float32(0.1)},
		{"same", []any{uint16(8080)}, int32(8080)},
		{"same", []any{byte(200)}, int32(200)},
		{"asDouble", []any{int64(1 << 53)}, float64(1 << 53)},
		{"boxed", []any{1}, int64(1)},
		{"boxed", []any{nil}, nil},
		{"text", []any{name("é\x00🙂\uFFFD")}, "é\x00🙂\uFFFD"},
		{"bytes", []any{[]byte{0, 255}}, []byte{0, 255}},
		{"bytes", []any{[]byte(nil)}, []byte{}},
		{"shorts", []any{[][]int{{1, -2}, {}}}, "[[1, -2], []]"},
		{"same", []any{true}, true},
		{"same", []any{[]float64{1.5}}, []float64{1.5}},
		{"same", []any{[]string{"a"}}, []string{"a"}},
		{
			"same",
			[]any{[]any{1000, "a", nil, []int32{2}, vm.Char('x')}},
			[]any{int32(1000), "a", nil, []int32{2}, uint16('x')},
		},
		{"classOf", []any{1 << 40}, "Long"},
		{"classOf", []any{[][]int{{1}}}, "long[][]"},
		{"größe", nil, "🙂"},

		{"pick", []any{1}, "int"},
		{"pick", []any{int16(1)}, "int"},
		{"pick", []any{1 << 40}, "long"},
		{"pick", []any{int64(1)}, "long"},
		{"pick", []any{float32(1)}, "double"},
		{"pick", []any{vm.Char('x')}, "char"},
		{"pick", []any{uint16(8080)}, "int"},
		{"pick", []any{true}, "Object"},
		{"pick", []any{"s"}, "String"},
		{"pick", []any{builder}, "CharSequence"},
		{"pick", []any{[]int{1}}, "int[]"},
		{"pick", []any{"s", 1, 2}, "varargs 2"},
		{"pick", []any{"s", []int32{1, 2, 3}}, "varargs 3"},
		{"pick(java.lang.Object)", []any{1}, "Object"},
	} {
		for range 2 { // the second call may use the first one's choice
			got, err := m.CallStatic(ctx, "Values", c.method, c.args...)
			if diff := cmp.Diff(c.want, got); err != nil || diff != "" {
				t.Errorf("%s%v: %v\n%s", c.method, c.args, err, diff)
			}
		}
	}
	_, err := m.CallStatic(ctx, "Values", "asByte", 128)
	wantError(t, err, "no method fits")
	_, err = m.CallStatic(ctx, "Values", "asDouble", int64(1<<53+1))
	wantError(t, err, "no method fits")
}

func TestNothingIsLostSilently(t *testing.T) {
	m, ctx := start(t, vm.Config{}), t.Context()
	foreign := must[*vm.Object](t)(start(t, vm.Config{}).NewObject(ctx, "Values", 1))
	cycle := []any{nil}
	cycle[0] = cycle
	for _, c := range []struct {
		method string
		args   []any
		want   string
	}{
		{
			"add",
			[]any{1, 1 << 31},
			"Values.add with (int 1, int 2147483648): no method fits\n\tfound: static int Values.add(int, int)",
		},
		{"add", []any{1}, "no method fits"},
		{"add", []any{1, nil}, "no method fits"},
		{"add", []any{1, 1.0}, "no method fits"},
		{"asByte", []any{128}, "no method fits"},
		{"asLong", []any{uint64(1 << 63)}, "no method fits"},
		{"asFloat", []any{1.0 / 3}, "no method fits"},
		{"asLong", []any{time.Second}, "no method fits"},
		{"asDouble", []any{int64(math.MaxInt64)}, "no method fits"},
		{"shorts", []any{[][]int{{1 << 15}}}, "no method fits"},
		{"same", []any{make(chan int)}, "no method fits"},
		{"same", []any{foreign}, "no method fits"},
		{"same", []any{cycle}, "no method fits"},
		{"text", []any{"\xff"}, "argument 1: the string is not valid UTF-8"},
		{"halfPair", nil, "unpaired surrogate"},
		{"cycle", nil, "values nest more than"},
		{"pick", []any{nil}, "more than one method fits"},
		{"next", nil, "no method fits"},
		{"missing", nil, "Values has no method missing"},
	} {
		_, err := m.CallStatic(ctx, "Values", c.method, c.args...)
		wantError(t, err, c.want)
	}
	for _, class := range []string{"no.Such", "", "[]", "void[]"} {
		_, err := m.CallStatic(ctx, class, "x")
		wantError(t, err, "java.lang.ClassNotFoundException")
	}
	_, err := m.NewObject(ctx, "java.util.List")
	wantError(t, err, "has no instances")
}

func TestFieldsAndArrays(t *testing.T) {
	m, ctx, get := start(t, vm.Config{}), t.Context(), must[any](t)
	object := must[*vm.Object](t)(m.NewObject(ctx, "Values", 41))
	array := must[*vm.Object](t)(m.NewArray(ctx, "char", 3))
	if err := errors.Join(
		object.Set(ctx, "label", "x"),
		m.SetStatic(ctx, "Values", "total", 1<<40),
		array.SetIndex(ctx, 2, 'z'),
	); err != nil {
		t.Fatal(err)
	}
	get(must[*vm.Object](t)(m.NewObject(ctx, "java.io.StringReader", "ab")).Call(ctx, "read", array))
	got := []any{
		get(object.Call(ctx, "next")),
		get(object.Get(ctx, "count")),
		get(object.Get(ctx, "label")),
		get(m.GetStatic(ctx, "Values", "total")),
		must[int](t)(array.Len(ctx)),
		get(array.Index(ctx, 0)),
		must[[]rune](t)(vm.As[[]rune](ctx, array)),
		array.Class(),
	}
	want := []any{int32(42), int32(42), "x", int64(1 << 40), 3, uint16('a'), []rune("abz"), "char[]"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	wantError(t, m.SetStatic(ctx, "Values", "NAME", "x"), "Values.NAME: the field is final")
	wantError(t, object.Set(ctx, "count", "x"), "string does not fit int")
	wantError(t, object.Set(ctx, "total", 1), "the field is static")
	wantError(t, array.SetIndex(ctx, 3, 0), "index 3 is out of bounds for length 3")
	wantError(t, object.SetIndex(ctx, 0, 0), "Values is not an array")
	wantError(t, (*vm.Object)(nil).Set(ctx, "count", 0), "the object is nil")
}

func TestExceptions(t *testing.T) {
	m := start(t, vm.Config{})
	_, err := m.CallStatic(t.Context(), "Values", "fail", "outer")
	m.Close() // an exception outlives its VM
	thrown, ok := errors.AsType[*vm.Exception](err)
	if !ok || thrown.Class != "java.lang.IllegalStateException" || thrown.Message != "outer" {
		t.Fatalf("got %+v", err)
	}
	if thrown.Cause.Error() != "java.io.IOException: inner" {
		t.Fatalf("got %+v", err)
	}
	text := fmt.Sprintf("%+v", err)
	if !strings.Contains(text, "outer\n\tat Values.fail(Values.java:") || !strings.Contains(text, "\nCaused by: java.io") {
		t.Errorf("formatted as %s", text)
	}
}

func TestTypedFunctions(t *testing.T) {
	m, ctx := start(t, vm.Config{}), t.Context()
	add, err1 := vm.Func2[int32, int32, int32](ctx, m, "Values", "add")
	wide, err2 := vm.Func2[int, int, uint8](ctx, m, "Values", "add")
	construct, err3 := vm.Func1[int32, *vm.Object](ctx, m, "Values", "<init>")
	next, err4 := vm.Func1[*vm.Object, int](ctx, m, "Values", "next")
	replace, err5 := vm.Func3[string, string, string, string](ctx, m, "java.lang.String", "replace")
	half, err6 := vm.Func0[*vm.Object](ctx, m, "Values", "halfPair")
	if err := errors.Join(err1, err2, err3, err4, err5, err6); err != nil {
		t.Fatal(err)
	}
	object := must[*vm.Object](t)
	got := []any{
		must[int32](t)(add(ctx, 2, -5)),
		must[uint8](t)(wide(ctx, 200, 55)),
		must[int](t)(next(ctx, object(construct(ctx, 1)))),
		must[string](t)(replace(ctx, "aXb", "X", "é")),
		must[any](t)(object(half(ctx)).Call(ctx, "charAt", 0)),
	}
	if diff := cmp.Diff([]any{int32(-3), uint8(255), 2, "aéb", uint16(0xd800)}, got); diff != "" {
		t.Error(diff)
	}

	_, err := wide(ctx, 1<<31, 0)
	wantError(t, err, "argument 1: int 2147483648 does not fit int")
	_, err = wide(ctx, 200, 56)
	wantError(t, err, "result: int 256 does not fit uint8")
	_, err = next(ctx, nil)
	wantError(t, err, "the receiver is nil")
	_, err = vm.Func1[string, int32](ctx, m, "Values", "add")
	wantError(t, err, "found: static int Values.add(int, int)")
	_, err = vm.Func2[int32, int32, string](ctx, m, "Values", "add")
	wantError(t, err, "its result does not fit string")
}

func TestTypedCallsDoNotAllocate(t *testing.T) {
	m := start(t, vm.Config{Options: []string{"-Xint"}})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	add := vm.Callback2(func(_ context.Context, a, b int32) (int32, error) { return a + b, nil })
	if err := m.SetNative(ctx, "Host", "add", add); err != nil {
		t.Fatal(err)
	}
	sum, err := vm.Func1[int32, int32](ctx, m, "Host", "sum")
	if err != nil {
		t.Fatal(err)
	}
	if n := fewestAllocations(func() { must[int32](t)(sum(ctx, 3)) }); n != 0 {
		t.Errorf("a call that calls back allocates %v times", n)
	}
}

// fewestAllocations returns the least that a call of f allocates. Go counts those of all goroutines, so a mean would
// include what the compilers do meanwhile.
func fewestAllocations(f func()) float64 {
	fewest := testing.AllocsPerRun(10, f)
	for try := 0; try < 1000 && fewest > 0; try++ {
		fewest = min(fewest, testing.AllocsPerRun(10, f))
	}
	return fewest
}
