package vm_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"math/big"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/moka/moka/vm"
)

// startCollecting returns a VM whose objects move as often as they can.
func startCollecting(t *testing.T) (*vm.VM, context.Context) {
	return start(t, vm.Config{Options: []string{"-XX:+ScavengeALot"}}), t.Context()
}

func static[T any](t *testing.T, m *vm.VM, class, method string, args ...any) T {
	t.Helper()
	return must[T](t)(vm.CallStatic[T](t.Context(), m, class, method, args...))
}

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b *big.Int) bool { return a.Cmp(b) == 0 })); diff != "" {
		t.Error(diff)
	}
}

func goesBothWays[T any](t *testing.T, m *vm.VM, value T, text string) {
	t.Helper()
	wantEqual(t, static[T](t, m, "Values", "same", value), value)
	wantEqual(t, static[string](t, m, "java.util.Objects", "toString", value), text)
}

func TestTimesAndBigNumbers(t *testing.T) {
	m, ctx := startCollecting(t)
	moment := time.Date(1969, 5, 1, 2, 3, 4, 5, time.FixedZone("", 3600))
	goesBothWays(t, m, moment, "1969-05-01T01:03:04.000000005Z")
	goesBothWays(t, m, -1500*time.Millisecond, "PT-1.5S")
	goesBothWays(t, m, time.Duration(math.MinInt64), "PT-2562047H-47M-16.854775808S")
	goesBothWays(t, m, new(big.Int).Lsh(big.NewInt(-3), 64), "-55340232221128654848")
	goesBothWays(t, m, new(big.Int), "0")
	goesBothWays(t, m, new("x"), "x")
	goesBothWays(t, m, (*int)(nil), "null")
	goesBothWays(t, m, map[string]int{"b": 2, "a": 1}, "{a=1, b=2}")

	zoned := static[time.Time](t, m, "java.time.ZonedDateTime", "parse", "2020-01-02T03:04:05+02:00")
	wantEqual(t, zoned.Format(time.RFC3339), "2020-01-02T03:04:05+02:00")
	offset := static[*vm.Object](t, m, "java.time.OffsetDateTime", "parse", "1969-05-01T02:03:04.000000005+01:00")
	wantEqual(t, must[int](t)(vm.Call[int](ctx, offset, "compareTo", moment)), 0)
	wantEqual(t, static[time.Time](t, m, "java.util.Date", "from", moment), moment.Truncate(time.Millisecond))
	static[vm.Void](t, m, "java.lang.Thread", "sleep", time.Microsecond)
	_, err := vm.CallStatic[time.Duration](ctx, m, "java.time.Duration", "ofSeconds", 9223372036, 854775808)
	wantError(t, err, "too long")
	_, err = vm.CallStatic[time.Duration](ctx, m, "Values", "asLong", 1)
	wantError(t, err, "long 1 does not fit time.Duration")
}

func TestRecordsEnumsAndCollections(t *testing.T) {
	m, ctx := startCollecting(t)
	type line struct {
		SKU   string
		Price int  `java:"cents"`
		Local bool `java:"-"`
	}
	type order struct {
		ID    int
		Size  string
		Lines []line
		Stock map[string][]int
		Note  *string
	}
	sent := order{7, "LARGE", []line{{SKU: "a", Price: 2}, {SKU: "b", Price: 3}}, map[string][]int{"a": {1}}, nil}
	wantEqual(t, static[order](t, m, "Shapes", "order", &sent), sent)
	wantEqual(t, static[struct{ ID int }](t, m, "Shapes", "order", sent).ID, 7)
	wantEqual(t, static[int](t, m, "Shapes", "total", sent.Lines), 5)
	wantEqual(t, static[string](t, m, "Shapes", "sizes", []string{"LARGE", "SMALL", "LARGE"}), "[1, 0]")
	wantEqual(t, static[string](t, m, "Shapes", "lookUp", map[int]string{5: "five"}), "five")
	wantEqual(t, static[[]int](t, m, "java.util.List", "of", []int{1, 2}), []int{1, 2})
	wantEqual(t, static[string](t, m, "java.util.Collections", "max", []string{"b", "a"}), "b")
	wantEqual(t, static[string](t, m, "java.lang.String", "format", "%s", []byte("hi"))[:2], "[B")
	wantEqual(t, static[uint16](t, m, "java.lang.Character", "toUpperCase", uint16('a')), 'A')

	sent.Size = "HUGE"
	_, err := m.CallStatic(ctx, "Shapes", "order", sent)
	wantError(t, err, "No enum constant Shapes.Size.HUGE")
	_, err = m.CallStatic(ctx, "Shapes", "total", []struct{ SKU string }{{"a"}})
	wantError(t, err, "no method fits")
	type link struct{ Next *link }
	cycle := new(link)
	cycle.Next = cycle
	_, err = m.CallStatic(ctx, "Shapes", "link", cycle)
	wantError(t, err, "values nest more than")
	_, err = vm.CallStatic[struct{ Nope int }](ctx, m, "Shapes", "link", link{})
	wantError(t, err, "has no component for the field Nope")
	_, err = vm.CallStatic[map[int]int](ctx, m, "java.util.Map", "of", 1, 1, int64(1), 2)
	wantError(t, err, "two keys become 1")
	_, err = vm.CallStatic[map[any]int](ctx, m, "java.util.Map", "of", []byte{1}, 1)
	wantError(t, err, "cannot be the key")
	_, err = vm.CallStatic[map[struct{ Tag any }]string](ctx, m, "Shapes", "tagged")
	wantError(t, err, "cannot be the key")
	_, err = m.CallStatic(ctx, "Values", "same", map[any]int{1: 1, int32(1): 2})
	wantError(t, err, "two keys of the map are equal")
	_, err = vm.CallStatic[int](ctx, m, "java.lang.Thread", "yield")
	wantError(t, err, "void does not fit int")
}

func TestWhatJavaWritesComesBack(t *testing.T) {
	m, ctx := startCollecting(t)
	numbers := []int{1, 2}
	_, err := m.CallStatic(ctx, "Shapes", "fillAndFail", numbers)
	wantError(t, err, "filled")
	wantEqual(t, numbers, []int{7, 7})

	first, names := []byte{0}, []string{"a", "b"}
	rows := [][]byte{first, nil}
	static[vm.Void](t, m, "Shapes", "scribble", rows, names)
	wantEqual(t, []any{rows, first, names}, []any{[][]byte{{1}, {2, 3}}, []byte{1}, []string{"a", "new"}})

	shared := []byte{1, 2, 3}
	static[vm.Void](t, m, "java.lang.System", "arraycopy", shared, 0, shared, 1, 1)
	static[vm.Void](t, m, "Shapes", "increment", shared[:2], shared)
	wantEqual(t, shared, []byte{2, 2, 3})

	words := []string{"b", "c", "a"}
	static[vm.Void](t, m, "java.util.Collections", "sort", words)
	wantEqual(t, words, []string{"a", "b", "c"})
	static[vm.Void](t, m, "Shapes", "rotate", words)
	wantEqual(t, words, []string{"b", "c", "a"})

	halves := make([]byte, 9)
	static[vm.Void](t, m, "Shapes", "writeFirst", halves, func() { halves[1], halves[8] = 2, 3 })
	wantEqual(t, halves, []byte{1, 2, 0, 0, 0, 0, 0, 0, 3})

	fill := must[func(context.Context, []byte, int8) (vm.Void, error)](t)(
		vm.Func2[[]byte, int8, vm.Void](ctx, m, "java.util.Arrays", "fill"))
	must[vm.Void](t)(fill(ctx, shared, 9))
	wantEqual(t, shared, []byte{9, 9, 9})

	_, err = m.CallStatic(ctx, "java.util.Arrays", "fill(int[], int)", []int8{0}, 1000)
	wantError(t, err, "what it has written to an argument: element 0: int 1000 does not fit int8")
}

func TestAConversionMayCallBack(t *testing.T) {
	m, _ := startCollecting(t)
	for _, err := range []error{nil, io.EOF, (*fs.PathError)(nil)} {
		setNative(t, m, "Shapes", "consult", func() ([]byte, error) { return []byte{1}, err })
		numbers := []int32{0}
		must[any](t)(m.CallStatic(context.Background(), "Shapes", "fill", struct{ N int }{5}, numbers))
		wantEqual(t, numbers, []int32{5})
	}
}

func TestStreams(t *testing.T) {
	m, ctx := startCollecting(t)
	text := strings.Repeat("größe\n", 30_000)
	var out bytes.Buffer
	wantEqual(t, static[int](t, m, "Shapes", "copy", iotest.DataErrReader(strings.NewReader(text)), &out), len(text))
	wantEqual(t, out.String() == text, true)
	wantEqual(t, static[string](t, m, "Shapes", "firstLine", strings.NewReader(text)), "größe")

	broken := errors.New("broken")
	_, err := m.CallStatic(ctx, "Shapes", "copy", io.MultiReader(&out, iotest.ErrReader(broken)), io.Discard)
	if !errors.Is(err, broken) || err.Error() != "java.io.IOException: broken" {
		t.Errorf("got %v", err)
	}

	buffer := must[*vm.Object](t)(m.NewObject(ctx, "java.io.ByteArrayOutputStream"))
	writer := must[io.WriteCloser](t)(vm.As[io.WriteCloser](ctx, buffer))
	must[int](t)(io.WriteString(writer, text))
	written := must[[]byte](t)(vm.Call[[]byte](ctx, buffer, "toByteArray"))
	reader := static[io.Reader](t, m, "java.io.ByteArrayInputStream", "<init>", written)
	wantEqual(t, string(must[[]byte](t)(io.ReadAll(reader))) == text, true)
	_, err = vm.As[io.Reader](ctx, buffer)
	wantError(t, err, "does not fit io.Reader")
}

func collect[T any](t *testing.T, o *vm.Object, most int) (all []T, err error) {
	for element, err := range vm.All[T](t.Context(), o) {
		if err != nil || len(all) == most {
			return all, err
		}
		all = append(all, element)
	}
	return all, nil
}

func TestAll(t *testing.T) {
	m, ctx := startCollecting(t)
	list := static[*vm.Object](t, m, "java.util.List", "of", "a", "b")
	sources := []*vm.Object{list, static[*vm.Object](t, m, "java.util.Collections", "enumeration", list)}
	for _, method := range []string{"iterator", "stream", "toArray"} {
		sources = append(sources, must[*vm.Object](t)(vm.Call[*vm.Object](ctx, list, method)))
	}
	for _, source := range sources {
		wantEqual(t, must[[]string](t)(collect[string](t, source, 9)), []string{"a", "b"})
	}
	wantEqual(t, must[[]int](t)(collect[int](t, static[*vm.Object](t, m, "Shapes", "naturals"), 3)), []int{0, 1, 2})
	_, err := collect[int8](t, static[*vm.Object](t, m, "Shapes", "naturals"), 1000)
	wantError(t, err, "element 128: int 128 does not fit int8")
	wantEqual(t, must[int](t)(vm.GetStatic[int](ctx, m, "Shapes", "closed")), 2)
	_, err = collect[any](t, static[*vm.Object](t, m, "java.util.Map", "of"), 1)
	wantError(t, err, "is no Iterable")
}

func TestObjects(t *testing.T) {
	m, ctx := start(t, vm.Config{}), t.Context()
	list := static[*vm.Object](t, m, "java.util.List", "of", "a")
	wantEqual(t, fmt.Sprint(list, (*vm.Object)(nil)), "[a] <nil>")
	wantEqual(t, must[bool](t)(list.InstanceOf(ctx, "java.util.Collection")), true)
	wantEqual(t, must[bool](t)(list.InstanceOf(ctx, "java.util.Map.Entry")), false)
	_, err := list.InstanceOf(ctx, "java.util.Lost")
	wantError(t, err, "ClassNotFoundException")
	_, err = json.Marshal(list)
	wantError(t, err, "has no JSON form")

	weakly := must[*vm.Object](t)(m.NewObject(ctx, "java.lang.ref.WeakReference", list))
	list.Release()
	list.Release()
	if _, err := list.Call(ctx, "size"); err != vm.ErrReleased {
		t.Errorf("a call gives %v", err)
	}
	static[vm.Void](t, m, "java.lang.System", "gc")
	wantEqual(t, must[any](t)(weakly.Call(ctx, "get")), nil)
	_, err = m.CallStatic(ctx, "Values", "same", list)
	wantEqual(t, errors.Is(err, vm.ErrReleased), true)
}

func TestGoIsACallerOnTheClassPath(t *testing.T) {
	m := start(t, vm.Config{})
	values := static[*vm.Object](t, m, "java.lang.Class", "forName", "Values")
	wantEqual(t, values.String(), "class Values")
	static[vm.Void](t, m, "java.util.ServiceLoader", "load", values)
	static[vm.Void](t, m, "java.lang.invoke.MethodHandles", "lookup")
}

func TestAnExceptionHasAStack(t *testing.T) {
	m, ctx := start(t, vm.Config{Options: []string{"-Xbatch", "-XX:CompileThresholdScaling=0.02"}}), t.Context()
	_, err := m.NewArray(ctx, "int", -1)
	if e, _ := errors.AsType[*vm.Exception](err); e.Stack[0].Method != t.Name() {
		t.Errorf("got %+v", err)
	}
	for range 3000 {
		_, err := m.CallStatic(ctx, "java.lang.Math", "floorDiv", 1, 0)
		if e, _ := errors.AsType[*vm.Exception](err); e.Stack[0].Method != "floorDiv" {
			t.Fatalf("got %+v", err)
		}
	}

	mine := errors.New("mine")
	_, err = static[*vm.Object](t, m, "java.util.List", "of", "x").Call(ctx, "forEach", func(s string) error {
		_, err := m.CallStatic(ctx, "java.lang.Integer", "parseInt", s)
		return errors.Join(mine, err)
	})
	if e, _ := errors.AsType[*vm.Exception](err); e.Class != "java.lang.NumberFormatException" || !errors.Is(err, mine) {
		t.Errorf("got %+v", err)
	}
}
