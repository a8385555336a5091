package bind_test

import (
	"context"
	"errors"
	"io"
	"math"
	"math/big"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/moka/moka/internal/testing/javatest"
	"github.com/moka/moka/internal/tools/bind/sample"
	"github.com/moka/moka/vm"
)

func start(t testing.TB) *vm.VM {
	m, err := vm.New(t.Context(), vm.Config{
		JavaHome:          javatest.Home(t),
		ClassPath:         sampleClassPath(t),
		Stderr:            os.Stderr,
		OnMissingSnapshot: func() {},
	})
	check(t, err)
	t.Cleanup(func() { check(t, m.Close()) })
	return m
}

// An outcome is what a call has returned.
type outcome[T any] struct {
	value T
	err   error
}

func of[T any](value T, err error) outcome[T] { return outcome[T]{value, err} }

func (o outcome[T]) get(t *testing.T) T {
	t.Helper()
	check(t, o.err)
	return o.value
}

func (o outcome[T]) is(t *testing.T, want T) {
	t.Helper()
	if diff := cmp.Diff(want, o.get(t)); diff != "" {
		t.Error(diff)
	}
}

func TestValues(t *testing.T) {
	m, ctx := start(t), t.Context()
	calc := sample.Bind(m).Calc
	of(calc.Add(ctx, 2, -3)).is(t, -1)
	of(calc.Next(ctx, 'c', -2)).is(t, 'a')
	check(t, calc.Check(ctx, true))
	if thrown, ok := errors.AsType[*vm.Exception](calc.Check(ctx, false)); !ok || thrown.Message != "not ok" {
		t.Errorf("check threw %v", thrown)
	}

	//lint:ignore SA1019 the sample shows that Java's mark comes through
	of(calc.KindInt(ctx)).is(t, "kindInt")
	of(calc.KindInt_4424(ctx, 1)).is(t, "int")
	of(calc.KindInteger(ctx, new(int32(7)))).is(t, "Integer 7")
	of(calc.KindObject(ctx, 1)).is(t, "Object")
	of(calc.KindCharArray(ctx, nil)).is(t, "char[]")
	of(calc.KindJavaUtilDate(ctx, time.Unix(5, 0))).is(t, "util")
	of(calc.KindJavaSqlDate(ctx, nil)).is(t, "sql")

	of(calc.KindInteger(ctx, nil)).is(t, "Integer null")
	of(calc.Echo(ctx, nil)).is(t, nil)
	of(calc.Echo(ctx, new("x"))).is(t, new("x"))
	of(calc.BlankToNull(ctx, "x")).is(t, "x")
	if _, err := calc.BlankToNull(ctx, " "); !errors.Is(err, vm.ErrNull) {
		t.Errorf("a null string gave %v", err)
	}

	of(calc.Later(ctx, time.Unix(5, 0), time.Minute)).is(t, time.Unix(65, 0))
	of(of(calc.Square(ctx, big.NewInt(-12))).get(t).String(), nil).is(t, "144")
	var out strings.Builder
	of(calc.Copy(ctx, strings.NewReader("text"), &out)).is(t, 4)
	of(out.String(), nil).is(t, "text")
	of(io.ReadAll(of(calc.Open(ctx, []byte{1, 200})).get(t))).is(t, []byte{1, 200})

	of(math.IsNaN(of(calc.Nothing(ctx)).get(t)), nil).is(t, true)
	of(vm.GetStatic[string](ctx, m, "shop.Calc", "MOTTO")).is(t, sample.CalcMotto)
	of(vm.GetStatic[float32](ctx, m, "shop.Calc", "TENTH")).is(t, sample.CalcTenth)
	of(vm.GetStatic[int8](ctx, m, "shop.Calc", "LOW")).is(t, sample.CalcLow)
	of(vm.GetStatic[vm.Char](ctx, m, "shop.Calc", "SIGN")).is(t, sample.CalcSign)
}

func TestObjects(t *testing.T) {
	java, ctx := sample.Bind(start(t)), t.Context()
	tea, jam := of(java.Item.New(ctx, "tea", 300)).get(t), of(java.Item.New(ctx, "jam", 200)).get(t)
	cart := of(java.Cart.NewCartSizeItemArray(ctx, sample.SizeExtraLarge, tea, tea)).get(t)
	check(t, cart.Put(ctx, jam))
	of(of(cart.Self(ctx)).get(t).Size(ctx)).is(t, 3)
	of(cart.CompareTo(ctx, of(java.Cart.New(ctx)).get(t))).is(t, 3)
	of(cart.Find(ctx, "rum")).is(t, nil)
	of(of(cart.Find(ctx, "jam")).get(t).Equals(ctx, jam)).is(t, true)
	of(of(cart.ByName(ctx)).get(t)["tea"][1].Cents(ctx)).is(t, 300)
	of(tea.AsNamed().Label(ctx)).is(t, "<tea>")
	of(of(java.Item.Cast(ctx, tea.AsNamed().Object())).get(t).String(), nil).is(t, "Item[name=tea, cents=300]")
	of(java.Item.Cast(ctx, cart.Object())).is(t, nil)
	if _, err := (*sample.Item)(nil).Name(ctx); err == nil {
		t.Error("a nil receiver gave no error")
	}

	of(cart.Limit(ctx)).is(t, 3)
	of(cart.SizeField(ctx)).is(t, sample.SizeExtraLarge)
	check(t, cart.SetSize(ctx, sample.SizeSmall))
	check(t, cart.SetSpares(ctx, of(java.Size.Values(ctx)).get(t)))
	of(cart.Spares(ctx)).is(t, []sample.Size{sample.SizeSmall, sample.SizeExtraLarge})
	of(java.Size.Litres(ctx, sample.SizeExtraLarge)).is(t, 60)

	check(t, cart.Sort(ctx, func(ctx context.Context, a, b *sample.Item) (int32, error) {
		x, errA := a.Cents(ctx)
		y, errB := b.Cents(ctx)
		return int32(x - y), errors.Join(errA, errB)
	}))
	of(cart.Map(ctx, func(ctx context.Context, item *sample.Item) (any, error) {
		return item.Name(ctx)
	})).is(t, []any{"jam", "tea", "tea"})
	of(cart.Pick(ctx, func(ctx context.Context) (*vm.Object, error) {
		return java.Size.Object(ctx, sample.SizeSmall)
	})).is(t, int32(10))
	bySize := of(java.CartDiscount.FromFunc(ctx, func(_ context.Context, _ *sample.Item, s sample.Size) (int64, error) {
		return int64(len(s)), nil
	})).get(t)
	of(cart.Total(ctx)).is(t, 800)
	of(cart.TotalCartDiscount(ctx, bySize)).is(t, 15)

	bits := of(java.BitSet.New(ctx)).get(t)
	check(t, bits.FlipIntInt(ctx, 2, 9))
	of(bits.Cardinality(ctx)).is(t, 7)
}

func TestAMethodThatIsInheritedTwice(t *testing.T) {
	java, ctx := sample.Bind(start(t)), t.Context()
	copier := of(java.Copier.FromFunc(ctx, func(context.Context) (string, error) { return "x", nil })).get(t)
	of(copier.Clone(ctx)).is(t, "x")
	of(java.Copier.UseAsBoth(ctx, copier)).is(t, "xx")
}

func TestOddNames(t *testing.T) {
	odd, ctx := sample.Bind(start(t)).Odd, t.Context()
	for i, method := range []func(context.Context) (int32, error){
		odd.LineVarInjectedInt, odd.QuoteS, odd.BoxImplMethod_b90d, odd.BoxImplMethod_02e1, odd.X1st, odd.CastMethod,
	} {
		of(method(ctx)).is(t, int32(i+1))
	}
	check(t, odd.SetX(ctx, []any{"x"}))
	of(odd.X(ctx)).is(t, []any{"x"})
}

func TestSeveralVMs(t *testing.T) {
	first, ctx := start(t), t.Context()
	a, b := sample.Bind(first), sample.Bind(start(t))
	var callers sync.WaitGroup
	for _, java := range []*sample.Classes{a, b, a, b} {
		callers.Go(func() {
			if sum, err := java.Calc.Add(ctx, 1, 2); sum != 3 || err != nil {
				t.Errorf("got %d, %v", sum, err)
			}
		})
	}
	callers.Wait()
	check(t, a.Cart.SetMade(ctx, 40))
	cart := of(b.Cart.New(ctx)).get(t)
	of(a.Cart.Made(ctx)).is(t, 40)
	of(b.Cart.Made(ctx)).is(t, 1)
	if cart.Put(ctx, of(a.Item.New(ctx, "tea", 1)).get(t)) == nil {
		t.Error("a VM took another's object")
	}
	check(t, first.Close())
	if _, err := a.Calc.Add(ctx, 1, 2); !errors.Is(err, vm.ErrClosed) {
		t.Errorf("a closed VM gave %v", err)
	}
	of(b.Calc.Add(ctx, 1, 2)).is(t, 3)
}

// BenchmarkCall has a context that can be cancelled, as those of package vm do.
func BenchmarkCall(b *testing.B) {
	m, ctx := start(b), b.Context()
	java := sample.Bind(m)
	b.Run("static", func(b *testing.B) {
		for b.Loop() {
			java.Calc.Add(ctx, 1, 2)
		}
	})
	add, err := vm.Func2[int32, int32, int32](ctx, m, "shop.Calc", "add")
	check(b, err)
	b.Run("Func2", func(b *testing.B) {
		for b.Loop() {
			add(ctx, 1, 2)
		}
	})
	tea, err := java.Item.New(ctx, "tea", 300)
	check(b, err)
	b.Run("instance", func(b *testing.B) {
		for b.Loop() {
			tea.Cents(ctx)
		}
	})
	b.Run("instance, two ints", func(b *testing.B) {
		for b.Loop() {
			tea.Times(ctx, 1000, 2000)
		}
	})
	b.Run("interface, an object", func(b *testing.B) {
		for b.Loop() {
			tea.AsNamed().CostsLessThan(ctx, tea.AsNamed())
		}
	})
	b.Run("a string result", func(b *testing.B) {
		for b.Loop() {
			tea.Name(ctx)
		}
	})
}
