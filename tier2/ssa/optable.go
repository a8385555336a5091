package ssa

// trait is a property of an operation.
type trait uint16

const (
	// pure: the result depends only on the arguments, so the value may go wherever they are known.
	pure trait = 1 << iota
	// pinned: as pure, but safe only below the tests that protect it.
	pinned
	commutes
	constant
	// reads, writes: the memory of the value's Alias.
	reads
	writes
	// effect: the value stays even if nothing uses it.
	effect
	// stateful: the value has a State.
	stateful
	// throws: the value may end a BlockTry.
	throws
	// exits: the value never completes, and so ends a BlockExit.
	exits
)

// variadic is the argument count of an operation that takes any number.
const variadic = -1

type opInfo struct {
	name   string
	args   int8
	traits trait
}

// ops has a row for each operation. A new one also needs a case in codegen's selectValue, and may want
// one in wellTyped and in fold.
var ops = [NumOps]opInfo{
	OpInvalid:     {"Invalid", 0, 0},
	OpConst:       {"Const", 0, constant},
	OpObjectConst: {"ObjectConst", 0, constant},
	OpClassConst:  {"ClassConst", 0, constant},
	OpMethodConst: {"MethodConst", 0, constant},
	OpParam:       {"Param", 0, 0},
	OpOSRLocal:    {"OSRLocal", 0, 0},
	OpPhi:         {"Phi", variadic, 0},
	OpCopy:        {"Copy", 1, 0},
	OpRefine:      {"Refine", 1, 0},
	OpProof:       {"Proof", variadic, 0},

	OpAdd:         {"Add", 2, pure | commutes},
	OpSub:         {"Sub", 2, pure},
	OpMul:         {"Mul", 2, pure | commutes},
	OpDiv:         {"Div", 2, pinned},
	OpRem:         {"Rem", 2, pinned},
	OpUDiv:        {"UDiv", 2, pinned},
	OpURem:        {"URem", 2, pinned},
	OpMulHigh:     {"MulHigh", 2, pure | commutes},
	OpUMulHigh:    {"UMulHigh", 2, pure | commutes},
	OpNeg:         {"Neg", 1, pure},
	OpAbs:         {"Abs", 1, pure},
	OpMin:         {"Min", 2, pure | commutes},
	OpMax:         {"Max", 2, pure | commutes},
	OpAnd:         {"And", 2, pure | commutes},
	OpOr:          {"Or", 2, pure | commutes},
	OpXor:         {"Xor", 2, pure | commutes},
	OpShl:         {"Shl", 2, pure},
	OpShr:         {"Shr", 2, pure},
	OpUshr:        {"Ushr", 2, pure},
	OpRotateRight: {"RotateRight", 2, pure},

	OpBitCount:      {"BitCount", 1, pure},
	OpLeadingZeros:  {"LeadingZeros", 1, pure},
	OpTrailingZeros: {"TrailingZeros", 1, pure},
	OpReverseBytes:  {"ReverseBytes", 1, pure},

	OpSqrt:  {"Sqrt", 1, pure},
	OpFloor: {"Floor", 1, pure},
	OpCeil:  {"Ceil", 1, pure},
	OpRint:  {"Rint", 1, pure},
	OpFMA:   {"FMA", 3, pure},

	OpConvert:    {"Convert", 1, pure},
	OpZeroExtend: {"ZeroExtend", 1, pure},
	OpNarrow:     {"Narrow", 1, pure},
	OpBitcast:    {"Bitcast", 1, pure},

	OpCmp:        {"Cmp", 2, pure},
	OpCmp3:       {"Cmp3", 2, pure},
	OpOverflows:  {"Overflows", 2, pure},
	OpSelect:     {"Select", 3, pure},
	OpInstanceOf: {"InstanceOf", 1, pure},
	OpIsSubtype:  {"IsSubtype", 2, pinned},

	OpClassOf:     {"ClassOf", 1, pinned},
	OpLength:      {"Length", 1, pinned},
	OpLoad:        {"Load", 1, reads},
	OpStore:       {"Store", 2, writes | effect},
	OpLoadElem:    {"LoadElem", 2, reads},
	OpStoreElem:   {"StoreElem", 3, writes | effect},
	OpLoadStatic:  {"LoadStatic", 0, reads},
	OpStoreStatic: {"StoreStatic", 1, writes | effect},
	OpLoadRaw:     {"LoadRaw", 2, reads},
	OpStoreRaw:    {"StoreRaw", 3, writes | effect},
	OpLoadMeta:    {"LoadMeta", 1, reads},
	OpLoadThread:  {"LoadThread", 0, reads},
	OpArrayCopy:   {"ArrayCopy", 5, reads | writes | effect},
	OpStoreThread: {"StoreThread", 1, writes | effect},

	OpCompareAndSet:      {"CompareAndSet", 4, reads | writes | effect},
	OpCompareAndExchange: {"CompareAndExchange", 4, reads | writes | effect},
	OpGetAndAdd:          {"GetAndAdd", 3, reads | writes | effect},
	OpGetAndSet:          {"GetAndSet", 3, reads | writes | effect},
	OpFence:              {"Fence", 0, reads | writes | effect},
	OpPublish:            {"Publish", 1, effect},
	OpKeepAlive:          {"KeepAlive", 1, effect},

	OpNew:      {"New", 0, stateful},
	OpNewArray: {"NewArray", 2, stateful},
	OpBox:      {"Box", 2, stateful},
	OpLock:     {"Lock", 1, reads | writes | effect | stateful},
	OpUnlock:   {"Unlock", 1, reads | effect},

	OpGuard:  {"Guard", 1, effect | stateful},
	OpPoll:   {"Poll", 0, effect | stateful},
	OpCall:   {"Call", variadic, reads | writes | effect | stateful | throws},
	OpHelper: {"Helper", variadic, reads | writes | effect | stateful | throws},
	OpLeaf:   {"Leaf", variadic, reads | writes | effect},
	OpCatch:  {"Catch", 0, effect},

	OpReturn:      {"Return", variadic, effect | exits},
	OpThrow:       {"Throw", 1, effect | exits},
	OpTrap:        {"Trap", 0, effect | stateful | exits},
	OpUnreachable: {"Unreachable", 0, effect | exits},

	OpVectorConst:  {"VectorConst", 0, 0},
	OpSplat:        {"Splat", 1, 0},
	OpVectorLoad:   {"VectorLoad", 2, reads},
	OpVectorStore:  {"VectorStore", variadic, reads | writes | effect},
	OpLanewise:     {"Lanewise", variadic, 0},
	OpLaneCmp:      {"LaneCmp", 2, 0},
	OpBlend:        {"Blend", 3, 0},
	OpLaneConvert:  {"LaneConvert", 1, 0},
	OpLaneReverse:  {"LaneReverse", 1, 0},
	OpLaneMix:      {"LaneMix", 2, 0},
	OpLaneWiden:    {"LaneWiden", 1, 0},
	OpLaneNarrow:   {"LaneNarrow", 2, 0},
	OpLaneShuffle:  {"LaneShuffle", 2, 0},
	OpLaneSlide:    {"LaneSlide", 2, 0},
	OpLaneDot:      {"LaneDot", 2, 0},
	OpLaneDistance: {"LaneDistance", 2, 0},
	OpLaneProduct:  {"LaneProduct", 2, 0},
	OpLane:         {"Lane", 1, 0},
	OpLaneBits:     {"LaneBits", 1, 0},
	OpReduce:       {"Reduce", 1, 0},

	OpState:   {"State", variadic, 0},
	OpDead:    {"Dead", 0, constant},
	OpVirtual: {"Virtual", variadic, 0},
}

func (op Op) String() string { return ops[op].name }

func (op Op) has(t trait) bool { return ops[op].traits&t != 0 }

// IsPure reports whether the result depends only on the arguments and computing it is safe anywhere.
func (op Op) IsPure() bool { return op.has(pure) }

// IsPinned reports whether the result depends only on the arguments, but computing it is safe
// only below the tests that protect it.
func (op Op) IsPinned() bool { return op.has(pinned) }

// IsConstant reports whether values are made by the constant constructors of Func.
func (op Op) IsConstant() bool { return op.has(constant) }

// Commutes reports whether the two arguments may change places.
func (op Op) Commutes() bool { return op.has(commutes) }

// Reads reports whether the operation may read the memory of its Alias.
func (op Op) Reads() bool { return op.has(reads) }

// Writes reports whether the operation may write the memory of its Alias.
func (op Op) Writes() bool { return op.has(writes) }

// IsLoad reports whether reading memory is all that the operation does.
func (op Op) IsLoad() bool { return ops[op].traits == reads }

// IsStore reports whether writing its last argument to memory is all that the operation does.
func (op Op) IsStore() bool { return ops[op].traits == writes|effect }

// NeedsState reports whether the operation may trap or reach a safepoint.
func (op Op) NeedsState() bool { return op.has(stateful) }

// Throws reports whether the operation may end a BlockTry.
func (op Op) Throws() bool { return op.has(throws) }

// IsDeoptInfo reports whether the operation only describes frames, and emits no code.
func (op Op) IsDeoptInfo() bool { return op == OpState || op == OpDead || op == OpVirtual }

// IsAnnotation reports whether the operation only says something about others, and emits no code.
func (op Op) IsAnnotation() bool { return op == OpProof || op.IsDeoptInfo() }

// IsRawAccess reports whether the operation addresses memory by an object and a byte offset.
func (op Op) IsRawAccess() bool {
	return op == OpLoadRaw || op == OpStoreRaw || OpCompareAndSet <= op && op <= OpGetAndSet
}
