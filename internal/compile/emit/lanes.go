package emit

// Lanes is the part of a Machine that vectorised loops need besides Vectors. On amd64 it takes AVX2,
// apart from constants, comparisons of integers, shuffles, sums of products and the lanes of floats.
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
	// VectorConvert converts between integers and floats of one size; on amd64 only of 4 bytes.
	// A float that no I32 can hold gives the least I32 on amd64, and what Java says on arm64.
	VectorConvert(to Vector, dst, x Reg)
	// VectorWiden doubles the size of the lanes in one half of x:
	// integers stay integers, and I32 or F32 may become F64.
	VectorWiden(to Vector, dst Reg, from Type, x Reg, upper bool)
	// VectorReverse turns the lanes round.
	VectorReverse(v Vector, dst, x Reg)
	// VectorShuffle makes each byte the one that picks names, in the same 16 bytes of x; or zero for a negative pick.
	VectorShuffle(size int, dst, x Reg, picks Operand)
	// VectorSlide takes the last bytes of x, at most half of them, and then the first of y.
	VectorSlide(size int, dst, x, y Reg, bytes int)
	// VectorProduct multiplies the lower halves of I64 lanes.
	VectorProduct(size int, dst, x Reg, y Operand, signed bool)
	// VectorDot multiplies I16 lanes, and adds each two neighbouring products into an I32 lane.
	VectorDot(size int, dst, x Reg, y Operand)
	// VectorDistance adds the distances between each eight U8 lanes into an I64 lane.
	VectorDistance(size int, dst, x Reg, y Operand)
	VectorFusedMulAdd(v Vector, dst, x, y, z Reg)
	// VectorLane makes a scalar of lane i, which has 4 or 8 bytes.
	VectorLane(v Vector, dst, x Reg, i int)
	// VectorBits puts one bit of each byte of mask in the general register dst, or on arm64 four.
	VectorBits(size int, dst, mask Reg)
}

// WideLanes is what only the Machine for amd64 has.
type WideLanes interface {
	// VectorStoreMasked stores only the lanes, of 4 or 8 bytes, that are set in mask.
	VectorStoreMasked(v Vector, dst Addr, x, mask Reg)
	// VectorLoadHalves loads the upper 16 bytes from gap bytes after the lower, and VectorStoreHalves
	// stores them there.
	VectorLoadHalves(dst Reg, src Addr, gap int32)
	VectorStoreHalves(dst Addr, x Reg, gap int32)
	// VectorMix takes the words of 4 bytes whose bits are set in fromY from y, and the others from x.
	VectorMix(dst, x Reg, y Operand, fromY uint8)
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
	words := make([]int64, v.Size/8)
	bits := 8 * v.Lane.Size()
	mask := ^uint64(0) >> (64 - bits)
	for i, n := range lanes {
		position := i * bits
		words[position/64] |= int64((uint64(n) & mask) << (position % 64))
	}
	return words
}
