package vm_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/moka/moka/vm"
)

func TestWhatGoWritesGoesBack(t *testing.T) {
	m, ctx := startCollecting(t)
	for _, fill := range []any{
		func(b []byte) int { return copy(b, "abc") },
		func(b any) (int, error) { return copy(b.([]byte), "abc"), io.EOF },
		func(b []int) int { return copy(b, []int{97, 98, 99}) },
		vm.Callback1(func(_ context.Context, b []byte) (int, error) { return copy(b, "abc"), nil }),
	} {
		setNative(t, m, "Lender", "fill", fill)
		wantEqual(t, static[string](t, m, "Lender", "filled"), "[97, 98, 99]")
	}
	setNative(t, m, "Lender", "fill", func(b []int) int { return copy(b, []int{1000}) })
	_, err := m.CallStatic(ctx, "Lender", "fill", []byte{0})
	wantError(t, err, "has written to argument 1: element 0: int 1000 does not fit byte")

	change := func(rows [][]int32) { rows[0][0], rows[0], rows[1] = 5, []int32{3, 4}, rows[0] }
	wantEqual(t, static[string](t, m, "Lender", "rows", change), "[[3, 4], [5]]true")
	wantEqual(t, static[int](t, m, "Lender", "packet", func(p struct{ Body []byte }) { p.Body[0] = 7 }), 7)

	wantEqual(t, static[int](t, m, "Lender", "longs", slices.Sort[[]int], false), 12)
	wantEqual(t, static[int](t, m, "Lender", "longs", func(s []int) { s[1] = 7 }, false), 27)
	wantEqual(t, static[int](t, m, "Lender", "longs", func([]int) {}, true), 21)
	_, err = m.CallStatic(ctx, "Lender", "longs", slices.Sort[[]int], true)
	wantError(t, err, "UnsupportedOperationException")
}

func TestCopyingBackLosesNothing(t *testing.T) {
	m, ctx := startCollecting(t)
	words := []string{"a", "b"}
	_, err := m.CallStatic(ctx, "java.util.Arrays", "fill", words, nil)
	wantEqual(t, errors.Is(err, vm.ErrNull), true)
	wantEqual(t, words, []string{"a", "b"})
	for _, list := range [][]string{words, nil} {
		_, err = m.CallStatic(ctx, "java.util.Collections", "addAll", list, "c")
		wantError(t, err, "cannot become a list of")
	}

	mixed := []any{1, time.Second}
	static[vm.Void](t, m, "java.util.Collections", "reverse", mixed)
	wantEqual(t, mixed, []any{time.Second, 1})
	late, early := time.Unix(2, 0).In(time.FixedZone("JST", 9*3600)), time.Unix(1, 0).UTC()
	times := []time.Time{late, early}
	static[vm.Void](t, m, "java.util.Collections", "sort", times)
	wantEqual(t, fmt.Sprint(times), fmt.Sprint([]time.Time{early, late}))
}

func TestTypeArgumentsSayWhatValuesBecome(t *testing.T) {
	m, _ := startCollecting(t)
	wantEqual(t, static[int](t, m, "Lender", "number", func() int { return 1 }), 1)
	wantEqual(t, static[int](t, m, "Lender", "first", func() []int { return []int{2} }), 2)
	wantEqual(t, static[int](t, m, "Lender", "size", func(string) string { return "LARGE" }), 1)
	type box struct {
		Value int
		More  []int
	}
	wantEqual(t, static[int](t, m, "Lender", "box", box{1, []int{2}}), 3)
	for _, key := range []any{uint32(5), uint64(5)} {
		wantEqual(t, static[bool](t, m, "java.util.Objects", "equals", key, int64(5)), true)
	}
}

func TestAMisfitSaysWhy(t *testing.T) {
	m, ctx := start(t, vm.Config{}), t.Context()
	foreign := must[*vm.Object](t)(start(t, vm.Config{}).NewObject(ctx, "java.lang.Object"))
	cycle := []any{nil}
	cycle[0] = cycle
	type link struct{ Next *link }
	ring := new(link)
	ring.Next = ring
	for _, c := range []struct {
		class, method string
		arg           any
		want          string
	}{
		{"Shapes", "link", struct{ Nxt *int }{}, "argument 1: Shapes$Link has no component for the field Nxt"},
		{"Shapes", "link", ring, "argument 1: values nest more than 64 deep"},
		{"Shapes", "total", []any{nil, "a"}, "argument 1: element 1: string does not fit Shapes"},
		{"Shapes", "lookUp", map[int]int{5: 1}, "argument 1: key 5: int 1 does not fit java.lang.String"},
		{"Values", "same", foreign, "argument 1: the object belongs to another VM"},
		{"Values", "same", cycle, "argument 1: values nest more than 64 deep, or contain themselves"},
		{"Values", "same", struct{ io.ReadWriter }{}, "the parameter must say which"},
	} {
		_, err := m.CallStatic(ctx, c.class, c.method, c.arg)
		wantError(t, err, c.want)
	}
	_, err := vm.CallStatic[time.Time](ctx, m, "java.sql.Date", "valueOf", "2024-01-01")
	wantError(t, err, "a java.sql.Date is no instant")
	_, err = m.GetStatic(ctx, "Shapes.Size", "HUGE")
	wantError(t, err, "the enum has no such constant")
}

func TestSuppressedExceptions(t *testing.T) {
	m, ctx := startCollecting(t)
	_, err := m.CallStatic(ctx, "Lender", "failTwice")
	wantError(t, fmt.Errorf("%+v", err), "\n\tSuppressed: java.io.IOException: flush failed\n\t\tat Lender.")
	_, err = m.CallStatic(ctx, "Lender", "failInACycle")
	wantError(t, fmt.Errorf("%+v", err), "\n\tSuppressed: java.lang.Exception: inner")
}
