package codegen

import (
	"fmt"

	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/tier2/regalloc"
	"github.com/moka/moka/tier2/ssa"
)

// node is what the generator knows of an ssa.Value.
type node struct {
	value    regalloc.Value
	pointer  derived // the 64-bit address of an object, so that several accesses decode its reference once
	class    derived // of an object, once it has been loaded
	quotient quotient

	// A plain load may be absorbed by its user while the memory epoch lasts.
	address   operand
	loaded    emit.Type
	loadEpoch int32

	allocatedAt int32 // Generator.fences at its allocation

	// For frame states.
	stateUses int32
	observed  int32 // the last instruction whose state names it, plus one
	object    int32 // the index of an OpVirtual among the objects of the last site that named it
	listed    bool  // it is among the code's constants
}

// selectBlock turns a block into instructions. Every value gets some, even if its users
// absorb it; removeUnused takes those out again.
func (g *Generator) selectBlock(b *ssa.Block) {
	g.block = b
	g.memoryEpoch++
	g.gcEpoch++
	g.lastCall = g.lastCallBefore(b)

	block := regalloc.Block{Freq: b.Freq}
	block.Preds = g.addEdges(b.Preds)
	block.Succs = g.addEdges(b.Succs)
	if l := b.Loop; l != nil {
		block.Loop = regalloc.Span{Start: l.Header.Index, End: l.Header.Index + int32(len(l.Blocks))}
	}
	block.Phis = g.addPhis(b)
	block.Instrs.Start = int32(len(g.instrs))
	if b == g.f.Entry {
		g.selectParameters(b)
	}
	g.selectValues(b)
	g.selectEnding(b)
	block.Instrs.End = int32(len(g.instrs))

	g.code.Blocks = append(g.code.Blocks, block)
	g.lastCallAfter = append(g.lastCallAfter, g.lastCall)
}

func (g *Generator) addPhis(b *ssa.Block) regalloc.Span {
	code := &g.code
	start := len(code.Phis)
	for _, phi := range b.Phis {
		code.Phis = append(code.Phis, regalloc.Phi{Def: g.value(phi), Args: int32(len(code.PhiArgs))})
		for _, arg := range phi.Args {
			v := g.value(arg)
			code.PhiArgs = append(code.PhiArgs, v)
			g.virtuals[v].uses++
		}
	}
	return regalloc.Span{Start: int32(start), End: int32(len(code.Phis))}
}

func (g *Generator) selectValues(b *ssa.Block) {
	for i, v := range b.Values {
		if g.loadStore != nil {
			pairLoads(b.Values[i:])
		}
		if g.unfenced && g.mayPublish(v) {
			g.fenceStores()
		}
		g.selectValue(v)
		if v.MayReachSafepoint() {
			g.memoryEpoch++
			g.gcEpoch++
		} else if _, clobbers := v.Clobbers(); clobbers {
			g.memoryEpoch++
		}
	}
	if g.unfenced {
		g.fenceStores()
	}
}

// lastCallBefore returns the latest call on the paths to b. The header of a loop that calls often counts as one.
func (g *Generator) lastCallBefore(b *ssa.Block) (latest int32) {
	if b.IsHeader() && callsOften(b.Loop) {
		return int32(len(g.instrs))
	}
	for _, p := range b.Preds {
		if p.Index < b.Index {
			latest = max(latest, g.lastCallAfter[p.Index])
		}
	}
	return latest
}

func (g *Generator) addEdges(blocks []*ssa.Block) regalloc.Span {
	start := len(g.code.Edges)
	for _, b := range blocks {
		g.code.Edges = append(g.code.Edges, b.Index)
	}
	return regalloc.Span{Start: int32(start), End: int32(len(g.code.Edges))}
}

func (g *Generator) selectValue(v *ssa.Value) {
	switch v.Op {
	case ssa.OpConst, ssa.OpObjectConst, ssa.OpClassConst, ssa.OpMethodConst, ssa.OpParam, ssa.OpOSRLocal,
		ssa.OpState, ssa.OpDead, ssa.OpVirtual, ssa.OpProof:
		// These need no instruction here.

	case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpDiv, ssa.OpRem, ssa.OpUDiv, ssa.OpURem, ssa.OpMulHigh, ssa.OpUMulHigh,
		ssa.OpMin, ssa.OpMax, ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpShl, ssa.OpShr, ssa.OpUshr, ssa.OpRotateRight:
		g.selectBinary(v)
	case ssa.OpNeg, ssa.OpAbs, ssa.OpBitCount, ssa.OpLeadingZeros, ssa.OpTrailingZeros, ssa.OpReverseBytes,
		ssa.OpSqrt, ssa.OpFloor, ssa.OpCeil, ssa.OpRint:
		g.selectUnary(v)
	case ssa.OpFMA:
		in := instr{kind: fma, t: machineType(v.Type)}
		g.add(in, 0, g.value(v), g.reg(v.Args[0]), g.reg(v.Args[1]), g.reg(v.Args[2]))
	case ssa.OpConvert, ssa.OpZeroExtend, ssa.OpNarrow, ssa.OpBitcast:
		g.selectConversion(v)

	case ssa.OpCmp, ssa.OpOverflows, ssa.OpInstanceOf, ssa.OpIsSubtype:
		g.selectTest(v)
	case ssa.OpCmp3:
		g.selectThreeWay(v)
	case ssa.OpSelect:
		g.selectSelect(v)

	case ssa.OpClassOf, ssa.OpLength, ssa.OpLoad, ssa.OpLoadElem, ssa.OpLoadStatic,
		ssa.OpLoadRaw, ssa.OpLoadMeta, ssa.OpLoadThread:
		g.selectLoad(v)
	case ssa.OpStore, ssa.OpStoreElem, ssa.OpStoreStatic, ssa.OpStoreRaw, ssa.OpStoreThread:
		g.selectStore(v)
	case ssa.OpCompareAndSet, ssa.OpCompareAndExchange, ssa.OpGetAndAdd, ssa.OpGetAndSet:
		g.selectAtomic(v)
	case ssa.OpFence:
		g.addEffect(instr{kind: fence, fence: machineFences[v.Order]})
	case ssa.OpPublish:
		g.unfenced = true
	case ssa.OpKeepAlive:
		g.addEffect(instr{kind: nothing}, operand{mode: anywhere, value: g.value(v.Args[0])})

	case ssa.OpNew, ssa.OpNewArray:
		g.selectAllocation(v)
	case ssa.OpLock, ssa.OpUnlock:
		g.selectMonitor(v)
	case ssa.OpGuard:
		f := g.selectCondition(v.Args[0], true)
		g.addEffect(instr{kind: guard, cond: f.condition, origin: v}, f.operands()...)
	case ssa.OpPoll:
		g.add(instr{kind: poll, origin: v}, regalloc.Safepoint, 0)
	case ssa.OpCall, ssa.OpArrayCopy:
		g.selectCall(v)
	case ssa.OpHelper, ssa.OpLeaf:
		g.selectHelper(v)
	case ssa.OpCatch:
		g.add(instr{kind: catch, origin: v}, 0, g.value(v))

	case ssa.OpReturn, ssa.OpThrow:
		g.selectExit(v)
	case ssa.OpTrap:
		g.addEffect(instr{kind: trap, origin: v})
	case ssa.OpUnreachable:
		g.addEffect(instr{kind: unreachable})
	default:
		if v.Shape == nil {
			panic(fmt.Sprintf("codegen: no instruction for %v", v.Op))
		}
		g.selectLanes(v)
	}
}

func (g *Generator) selectEnding(b *ssa.Block) {
	switch b.Kind {
	case ssa.BlockGoto:
		if s := b.Succs[0]; s.IsHeader() && s.Loop.Preheader() == b {
			g.hoistPointers(s.Loop)
		}
		g.addEffect(instr{kind: jump})
	case ssa.BlockTry:
		g.addEffect(instr{kind: jump})
	case ssa.BlockIf:
		f := g.selectCondition(b.Control, true)
		g.addEffect(instr{kind: branch, cond: f.condition}, f.operands()...)
	case ssa.BlockSwitch:
		g.addEffect(instr{kind: switchOn}, g.reg(b.Control), temp())
	case ssa.BlockExit:
		if b.Last().Op.Throws() {
			g.addEffect(instr{kind: unreachable})
		}
	}
}
