package ssatest

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"strconv"

	"github.com/moka/moka/internal/compile/arith"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// machine runs a graph, as the judge of what it means. It panics on an access that a guard should have prevented.
type machine struct {
	values []datum
	roots  []datum // the parameters, and then the static field
	steps  int
	locks  int
	// seen is what other code could observe: each call and the way out, with all that they can reach.
	seen []string
	// predicateFailed says that the run has ended at a guard in front of a loop.
	predicateFailed bool
	// A run that seeks a snapshot stops at the poll that has it.
	sought   string
	found    bool
	boxField *ssa.Field
	arch     jit.Arch
}

type datum struct {
	n     int64
	ref   *thing
	bytes []byte // of a vector
}

// thing is an object.
type thing struct {
	class  *class.Class
	length int64
	slots  []datum // the elements, or the fields by their offsets
}

func newThing(c *class.Class, length int64) *thing {
	if c.IsArray() {
		return &thing{c, length, make([]datum, length)}
	}
	return &thing{c, 0, make([]datum, c.Block.Size+c.Super.Block.Size)}
}

func (t *thing) store(slot int64, k layout.Kind, d datum) {
	d.n = cut(k, d.n)
	t.slots[slot] = d
}

func cut(k layout.Kind, n int64) int64 {
	switch k {
	case layout.Byte:
		return int64(int8(n))
	case layout.Char:
		return int64(uint16(n))
	case layout.Short:
		return int64(int16(n))
	case layout.Int, layout.Float:
		return int64(int32(n))
	}
	return n
}

const maxSteps = 20_000

// run reports false if f does not end soon.
func (m *machine) run(f *ssa.Func) bool {
	m.values = make([]datum, f.NumValues())
	var from *ssa.Block
	for b := f.Entry; m.steps < maxSteps; {
		inputs := make([]datum, len(b.Phis))
		for i, phi := range b.Phis {
			inputs[i] = m.values[phi.Args[b.PredIndex(from)].ID]
		}
		for i, phi := range b.Phis {
			m.values[phi.ID] = inputs[i]
		}
		for _, v := range b.Values {
			m.steps++
			if !m.execute(v) {
				return true
			}
		}
		next := 0
		if b.Kind == ssa.BlockSwitch {
			next = b.SuccFor(int32(m.values[b.Control.ID].n))
		} else if b.Kind == ssa.BlockIf && m.values[b.Control.ID].n == 0 {
			next = 1
		}
		from, b = b, b.Succs[next]
		m.steps++
	}
	return false
}

// snapshot describes a state, some more values and the roots, naming objects in the order that it meets them.
func (m *machine) snapshot(state *ssa.Value, more ...datum) string {
	var text []byte
	number := func(prefix string, n int64) { text = append(strconv.AppendInt(append(text, prefix...), n, 10), ' ') }
	names := map[*thing]int64{}
	var write func(d datum)
	write = func(d datum) {
		switch t := d.ref; {
		case t == nil:
			number("", d.n)
		case t.class == m.boxField.Class: // whether two boxes are one object is the cache's business
			number("box", t.slots[m.boxField.Offset].n)
		case names[t] != 0:
			number("#", names[t])
		default:
			names[t] = int64(len(names)) + 1
			number(t.class.Name, t.length)
			for i, d := range t.slots {
				if d.n != 0 || d.ref != nil {
					number("at", int64(i))
					write(d)
				}
			}
			text = append(text, "end "...)
		}
	}
	rebuilt := map[*ssa.Value]*thing{}
	for ; state != nil; state = state.State {
		number("@", int64(state.Frame.BCI))
		for _, a := range state.Args {
			write(m.rebuild(a, rebuilt))
		}
	}
	for _, d := range append(more, m.roots...) {
		write(d)
	}
	return string(text)
}

func (m *machine) rebuild(v *ssa.Value, rebuilt map[*ssa.Value]*thing) datum {
	if v.Op != ssa.OpVirtual {
		return m.values[v.ID]
	}
	if rebuilt[v] == nil {
		rebuilt[v] = newThing(v.Class, v.Aux)
		for i, slot := range v.Slots {
			at := slot.Offset
			if v.Class.IsArray() {
				at = (at - layout.ArrayBase(slot.Kind)) >> slot.Kind.Shift()
			}
			rebuilt[v].store(int64(at), slot.Kind, m.rebuild(v.Args[i], rebuilt))
		}
	}
	return datum{ref: rebuilt[v]}
}

const boxCacheSize = 4

func (m *machine) box(n int64) datum {
	t := newThing(m.boxField.Class, 0)
	t.store(int64(m.boxField.Offset), layout.Int, datum{n: n})
	return datum{ref: t}
}

// execute reports whether the run goes on.
func (m *machine) execute(v *ssa.Value) bool {
	if v.Op.IsDeoptInfo() {
		return true
	}
	args := make([]datum, len(v.Args))
	for i, a := range v.Args {
		args[i] = m.values[a.ID]
	}
	result, static := &m.values[v.ID], &m.roots[len(m.roots)-1]
	if v.Shape != nil {
		*result = m.executeVector(v, args)
		return true
	}
	switch v.Op {
	case ssa.OpGuard, ssa.OpTrap:
		if v.Op == ssa.OpGuard && args[0].n != 0 {
			return true
		}
		reason := v.Trap.Reason
		m.predicateFailed = reason == jit.Predicate || reason == jit.ProfilePredicate || reason == jit.LoopLimitCheck
		m.seen = append(m.seen, m.snapshot(v.State))
		return false
	case ssa.OpReturn:
		m.seen = append(m.seen, fmt.Sprint("return ", m.locks, " ", m.snapshot(nil, args...)))
		return false
	case ssa.OpPoll:
		if m.sought != "" && m.snapshot(v.State) == m.sought {
			m.found = true
			return false
		}
	case ssa.OpCall: // changes the first field of the object in the static field, and of its argument
		m.seen = append(m.seen, "call "+m.snapshot(v.State, args...))
		for _, d := range append(args, *static) {
			if d.ref != nil {
				d.ref.store(layout.HeaderSize, layout.Int, datum{n: int64(len(m.seen))})
			}
		}
		result.n = int64(len(m.seen))
	case ssa.OpLock:
		m.locks++
	case ssa.OpUnlock:
		m.locks--
	case ssa.OpPublish:
	case ssa.OpProof:
		checkProof(v, args)
	case ssa.OpParam:
		*result = m.roots[v.Aux]
	case ssa.OpObjectConst:
		result.ref = newThing(v.Facts.Class, boxCacheSize)
		for i := range int64(boxCacheSize) {
			result.ref.store(i, layout.Reference, m.box(i))
		}
	case ssa.OpClassConst:
		result.n = int64(v.Class.Offset)
	case ssa.OpClassOf:
		result.n = int64(args[0].ref.class.Offset)
	case ssa.OpInstanceOf:
		if t := args[0].ref; t != nil || v.Flags&ssa.NotNull != 0 {
			result.n = truth(t.class.IsSubtypeOf(v.Class))
		} else {
			result.n = truth(v.Flags&ssa.NullPasses != 0)
		}
	case ssa.OpNew:
		result.ref = newThing(v.Class, 0)
	case ssa.OpNewArray:
		result.ref = newThing(v.Class, args[0].n)
	case ssa.OpBox:
		*result = m.box(args[0].n)
	case ssa.OpLength:
		result.n = args[0].ref.length
	case ssa.OpLoadStatic:
		*result = *static
	case ssa.OpStoreStatic:
		*static = args[0]
	case ssa.OpLoad, ssa.OpStore:
		if !args[0].ref.class.IsSubtypeOf(v.Field.Class) {
			panic("a field of another class")
		}
		if v.Op == ssa.OpLoad {
			*result = args[0].ref.slots[v.Aux]
		} else {
			args[0].ref.store(v.Aux, v.Kind, args[1])
		}
	case ssa.OpLoadElem, ssa.OpStoreElem:
		if args[1].n < 0 {
			panic("a negative index")
		}
		if array := args[0].ref; v.Op == ssa.OpLoadElem {
			*result = array.slots[args[1].n+v.Aux]
		} else {
			array.store(args[1].n+v.Aux, v.Kind, args[2])
		}
	case ssa.OpBitcast:
		result.n = args[0].n
		if v.Args[0].Type == ssa.Ref {
			result.n = int64(m.steps)
		}
	case ssa.OpRefine:
		*result = args[0]
	case ssa.OpSelect:
		*result = args[2-truth(args[0].n != 0)]
	case ssa.OpCmp:
		if v.Args[0].Type == ssa.Ref {
			result.n = truth((args[0].ref == args[1].ref) == (v.Cond == ssa.Eq))
		} else {
			result.n = truth(related(v.Cond, v.Args[0].Type, args[0].n, args[1].n))
		}
	case ssa.OpConst:
		result.n = v.Aux
	default:
		result.n = cut(v.Type.Kind(), compute(v, v.Args[0].Type, v.Type, args[0].n, args[len(args)-1].n))
	}
	return true
}

// checkProof stops the machine at a proof that states something false.
func checkProof(proof *ssa.Value, args []datum) {
	object := args[0].ref
	if object == nil || !(ssa.Facts{Class: object.class, Exact: true, NonNull: true}).Implies(proof.Facts) {
		panic("a false proof: " + proof.Definition())
	}
	if len(args) == 2 && proof.Kind == 0 && uint64(args[1].n+proof.Aux) >= uint64(object.length) {
		panic("a false proof of an index: " + proof.Definition())
	}
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func toFloat(t ssa.Type, n int64) float64 {
	if t == ssa.Float {
		return float64(math.Float32frombits(uint32(n)))
	}
	return math.Float64frombits(uint64(n))
}

func fromFloat(t ssa.Type, x float64) int64 {
	if math.IsNaN(x) {
		x = math.NaN()
	}
	if t == ssa.Float {
		return int64(int32(math.Float32bits(float32(x))))
	}
	return int64(math.Float64bits(x))
}

func related(c ssa.Cond, t ssa.Type, x, y int64) bool {
	order := cmp.Compare(x, y)
	if c.IsUnsigned() {
		order = cmp.Compare(uint64(x), uint64(y))
	} else if t.IsFloat() {
		if math.IsNaN(toFloat(t, x)) || math.IsNaN(toFloat(t, y)) {
			return c&ssa.Unordered != 0
		}
		order = cmp.Compare(toFloat(t, x), toFloat(t, y))
	}
	return c&(ssa.Less<<(order+1)) != 0
}

// compute does arithmetic on operands of type t, for a result of type to.
func compute(v *ssa.Value, t, to ssa.Type, x, y int64) int64 {
	if t.IsFloat() {
		a, b := toFloat(t, x), toFloat(t, y)
		if to == ssa.Int {
			return int64(arith.ToInt32(a))
		} else if to == ssa.Long {
			return arith.ToInt64(a)
		}
		results := map[ssa.Op]float64{
			ssa.OpAdd: a + b, ssa.OpSub: a - b, ssa.OpMul: a * b, ssa.OpDiv: a / b, ssa.OpConvert: a,
			ssa.OpMax: max(a, b), ssa.OpAbs: math.Abs(a), ssa.OpFloor: math.Floor(a),
		}
		return fromFloat(to, results[v.Op])
	}
	count := y & int64(t.Bits()-1)
	switch v.Op {
	case ssa.OpAdd:
		return x + y
	case ssa.OpSub:
		return x - y
	case ssa.OpMul:
		return x * y
	case ssa.OpDiv:
		return x / y
	case ssa.OpRem:
		return x % y
	case ssa.OpUDiv:
		return int64(t.Unsigned(x) / t.Unsigned(y))
	case ssa.OpURem:
		return int64(t.Unsigned(x) % t.Unsigned(y))
	case ssa.OpNeg:
		return -x
	case ssa.OpAbs:
		return max(x, -x)
	case ssa.OpMin:
		return min(x, y)
	case ssa.OpMax:
		return max(x, y)
	case ssa.OpAnd:
		return x & y
	case ssa.OpOr:
		return x | y
	case ssa.OpXor:
		return x ^ y
	case ssa.OpShl:
		return x << count
	case ssa.OpShr:
		return x >> count
	case ssa.OpUshr:
		return int64(t.Unsigned(x) >> count)
	case ssa.OpRotateRight:
		if t == ssa.Int {
			return int64(bits.RotateLeft32(uint32(x), -int(count)))
		}
		return int64(bits.RotateLeft64(uint64(x), -int(count)))
	case ssa.OpTrailingZeros:
		return int64(min(t.Bits(), bits.TrailingZeros64(uint64(x))))
	case ssa.OpNarrow:
		return cut(v.Kind, x)
	case ssa.OpConvert:
		if to == ssa.Float {
			return fromFloat(to, float64(float32(x)))
		} else if to == ssa.Double {
			return fromFloat(to, float64(x))
		}
		return x
	case ssa.OpZeroExtend:
		return int64(uint32(x))
	}
	panic("cannot run " + v.Definition())
}
