package emit

// Lanes is the part of a Machine that vectorised loops need besides Vectors. On amd64 it takes AVX2.
// A mask is a vector whose lanes are all ones or all zeros.
type Lanes interface {
	// VectorConstant loads the given lanes.
	VectorConstant(v Vector, dst Reg, lanes []int64)
	// VectorStore stores the lanes of x as elements of type to, which may be narrower than I32 lanes.
	VectorStore(v Vector, to Type, dst Addr, x Reg)
	// VectorShift is Shl, Shr or, on I32, Sar with a count for each lane, which is less than the lane's width.
	VectorShift(op Op, v Vector, dst, x Reg, counts Operand)
	// VectorCompare makes the mask of the lanes whose outcome is in the set. Integers take IsEqual or IsGreater alone.
	VectorCompare(v Vector, dst, x Reg, set Outcomes, y Operand)
	// VectorBlend takes the lanes of x where mask is set, and else those of y.
	VectorBlend(v Vector, dst, mask, x, y Reg)
	// VectorConvert converts each lane, but not between I64 and a float.
	// A float that no I32 can hold gives the least I32 on amd64, and what Java says on arm64.
	VectorConvert(to Vector, dst Reg, from Type, x Reg)
	// VectorReverse turns lanes of 4 or 8 bytes round.
	VectorReverse(v Vector, dst, x Reg)
	// VectorUnzip takes the even or the odd lanes, of 4 or 8 bytes, of x and then of y.
	VectorUnzip(v Vector, dst, x Reg, y Operand, odd bool)
	// VectorZip takes by turns the lanes, of 4 or 8 bytes, of the lower or the upper halves of x and y.
	VectorZip(v Vector, dst, x Reg, y Operand, upper bool)
	VectorFusedMulAdd(v Vector, dst, x, y, z Reg)
	// VectorLane makes a scalar of lane i, a float.
	VectorLane(v Vector, dst, x Reg, i int)
	// VectorAny puts a number in the general register dst that is zero just if no lane of mask is set.
	VectorAny(v Vector, dst, mask Reg)
}

// WideLanes is what only the Machine for amd64 has.
type WideLanes interface {
	// VectorStoreMasked stores only the lanes, of 4 or 8 bytes, that are set in mask.
	VectorStoreMasked(v Vector, dst Addr, x, mask Reg)
	// VectorProduct multiplies the lower halves of I64 lanes.
	VectorProduct(v Vector, dst, x Reg, y Operand, signed bool)
}

// Outcomes is a set of the ways that a comparison can come out.
type Outcomes uint8

// The outcomes.
const (
	IsLess Outcomes = 1 << iota
	IsEqual
	IsGreater
	IsUnordered
)

// packLanes returns the words of a constant vector.
func packLanes(v Vector, lanes []int64) []int64 {
	words, bits := make([]int64, v.Size/8), 8*v.Lane.Size()
	for i, n := range lanes {
		words[i*bits/64] |= int64(uint64(n) << (64 - bits) >> (64 - bits) << (i * bits % 64))
	}
	return words
}
