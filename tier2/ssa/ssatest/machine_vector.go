package ssatest

import (
	"encoding/binary"
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// shuffleBlock is the bytes of a vector that a shuffle can reach.
const shuffleBlock = 16

// lane returns lane i of a vector, or a scalar as it is.
func (d datum) lane(k layout.Kind, i int) int64 {
	if d.bytes == nil {
		return d.n
	}
	var word [8]byte
	copy(word[:k.Size()], d.bytes[i<<k.Shift():])
	if k == layout.Boolean {
		return int64(word[0])
	}
	return cut(k, int64(binary.LittleEndian.Uint64(word[:])))
}

// elementOf returns the index that lane i of a load or a store names.
func elementOf(v *ssa.Value, index int64, i int) int64 {
	if index < 0 {
		panic("a negative index")
	}
	if half := v.Shape.Count / 2; v.Shape.Gap != 0 && i >= half {
		return index + v.Aux + v.Shape.Gap + int64(i-half)
	}
	return index + v.Aux + int64(i)
}

// executeVector runs an operation on lanes.
func (m *machine) executeVector(v *ssa.Value, args []datum) datum {
	lane, count := v.Shape.Lane, v.Shape.Count
	t, result := ssa.TypeOf(lane), make([]byte, 0, v.Shape.Size())
	signed := [...]layout.Kind{layout.Byte, layout.Short, layout.Int, layout.Long}
	at := func(arg, i int) int64 { return args[arg].lane(lane, i) }
	converted := func(n int64) int64 {
		from := ssa.TypeOf(v.Kind)
		if m.arch == jit.AMD64 && from.IsFloat() && t == ssa.Int && !(toFloat(from, n) < 1<<31) {
			return -1 << 31
		}
		return compute(&ssa.Value{Op: ssa.OpConvert}, from, t, n, 0)
	}
	for i := range count {
		var n int64
		switch v.Op {
		case ssa.OpVectorConst:
			n = v.Shape.Constants[i]
		case ssa.OpSplat:
			n = args[0].n
		case ssa.OpVectorLoad:
			if index := elementOf(v, args[1].n, i); index >= 0 || index<<v.Kind.Shift() < -int64(layout.ArrayBase(v.Kind)) {
				n = datum{bytes: binary.LittleEndian.AppendUint64(nil, uint64(args[0].ref.slots[index].n))}.lane(v.Kind, 0)
			}
		case ssa.OpVectorStore:
			if array := args[0].ref; len(args) == 3 || at(3, i) != 0 {
				array.store(elementOf(v, args[1].n, i), array.class.Element.Kind, datum{n: at(2, i)})
			}
		case ssa.OpLanewise:
			if x, y := at(0, i), at(len(args)-1, i); ssa.Op(v.Aux) == ssa.OpUMulHigh {
				n = x * y >> 16
			} else {
				n = compute(&ssa.Value{Op: ssa.Op(v.Aux)}, t, t, x, y)
			}
		case ssa.OpLaneCmp:
			n = -truth(related(v.Cond, t, at(0, i), at(1, i)))
		case ssa.OpBlend:
			n = at(2+int(args[0].lane(signed[lane.Shift()], i)), i)
		case ssa.OpLaneMix:
			n = at(int(v.Aux>>i&1), i)
		case ssa.OpLaneConvert:
			n = converted(args[0].lane(v.Kind, i))
		case ssa.OpLaneWiden:
			n = converted(args[0].lane(v.Kind, int(v.Aux)*count+i))
		case ssa.OpLaneNarrow:
			n = converted(args[2*i/count].lane(v.Kind, i%(count/2)))
			if lane.Size() < 4 && !ssa.Exactly(n).Within(ssa.IntervalOfKind(lane, t)) {
				panic("a lane that does not fit")
			}
		case ssa.OpLaneReverse:
			n = at(0, count-1-i)
		case ssa.OpLaneShuffle:
			if pick := at(1, i); pick >= 0 {
				n = at(0, i&^(shuffleBlock-1)+int(pick))
			}
		case ssa.OpLaneSlide:
			n = int64(slices.Concat(args[0].bytes, args[1].bytes)[count-int(v.Aux)+i])
		case ssa.OpLaneProduct:
			n = int64(int32(at(0, i))) * int64(int32(at(1, i)))
			if v.Cond.IsUnsigned() {
				n = int64(uint32(at(0, i))) * int64(uint32(at(1, i)))
			}
		case ssa.OpLaneDot:
			for j := 2 * i; j < 2*i+2; j++ {
				n += args[0].lane(layout.Short, j) * args[1].lane(layout.Short, j)
			}
		case ssa.OpLaneDistance:
			for j := 8 * i; j < 8*i+8; j++ {
				distance := args[0].lane(layout.Boolean, j) - args[1].lane(layout.Boolean, j)
				n += max(distance, -distance)
			}
		case ssa.OpLane:
			return datum{n: at(0, int(v.Aux))}
		case ssa.OpLaneBits:
			each := map[jit.Arch]int{jit.AMD64: 1, jit.ARM64: 4}[m.arch]
			for j, b := range args[0].bytes {
				n |= int64(b>>(8-each)) << (each * j)
			}
			return datum{n: n}
		case ssa.OpReduce:
			total := at(0, 0)
			for j := 1; j < count; j++ {
				total = cut(lane, compute(&ssa.Value{Op: ssa.Op(v.Aux)}, t, t, total, at(0, j)))
			}
			return datum{n: total}
		}
		result = binary.LittleEndian.AppendUint64(result, uint64(n))[:len(result)+int(lane.Size())]
	}
	return datum{bytes: result}
}
