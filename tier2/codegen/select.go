package codegen

import (
	"fmt"

	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/tier2/regalloc"
	"github.com/moka/moka/tier2/ssa"
)

// node is what the generator knows of an ssa.Value.
type node struct {
	value   regalloc.Value
	pointer derived // the 64-bit address of an object, so that several accesses decode its reference once
	class   derived // of an object, once it has been loaded

	// A plain load may be taken over by its user while the epoch lasts.
	address   operand
	loaded    emit.Type
	loadEpoch int32

	born      int32 // Generator.fences at its allocation
	quotient  quotient
	stateUses int32
	observed  int32 // the last instruction whose state names it, plus one
	object    int32 // the index of an OpVirtual among the objects of the last site that named it
	listed    bool  // it is among the code's constants
}

// splitCriticalEdges makes room for the moves on each edge.
func splitCriticalEdges(f *ssa.Func) {
	f.Analyze()
	for _, b := range f.Blocks {
		for i, s := range b.Succs {
			if len(b.Succs) > 1 && len(s.Preds) > 1 {
				b.SplitEdge(i)
			}
		}
	}
	f.Analyze()
}

// selectBlock turns a block into instructions. Every value gets some, even if its users
// compute it themselves; removeUnused takes those out again.
func (g *Generator) selectBlock(b *ssa.Block) {
	code := &g.code
	g.block = b
	g.epoch++
	g.stretch++
	g.calls = g.callsBefore(b)
	block := regalloc.Block{Freq: b.Freq, Preds: g.addEdges(b.Preds), Succs: g.addEdges(b.Succs)}
	if l := b.Loop; l != nil {
		block.Loop = regalloc.Span{Start: l.Header.Index, End: l.Header.Index + int32(len(l.Blocks))}
	}
	block.Phis.Start = int32(len(code.Phis))
	for _, phi := range b.Phis {
		code.Phis = append(code.Phis, regalloc.Phi{Def: g.value(phi), Args: int32(len(code.PhiArgs))})
		for _, arg := range phi.Args {
			v := g.value(arg)
			code.PhiArgs = append(code.PhiArgs, v)
			g.virtuals[v].uses++
		}
	}
	block.Phis.End = int32(len(code.Phis))

	block.Instrs.Start = int32(len(code.Instrs))
	if b == g.f.Entry {
		g.selectParameters(b)
	}
	for i, v := range b.Values {
		if g.loadStore != nil {
			pairLoads(b.Values[i:])
		}
		if g.unfenced && g.mayPublish(v) {
			g.fenceStores()
		}
		g.selectValue(v)
		if v.Op.NeedsState() && v.Op != ssa.OpGuard {
			g.epoch++
			g.stretch++
		} else if _, clobbers := v.Clobbers(); clobbers {
			g.epoch++
		}
	}
	if g.unfenced {
		g.fenceStores()
	}
	g.selectEnding(b)
	block.Instrs.End = int32(len(code.Instrs))
	code.Blocks, g.callsAfter = append(code.Blocks, block), append(g.callsAfter, g.calls)
}

// callsBefore returns the latest call on the ways to b. A loop that keeps making calls counts as one.
func (g *Generator) callsBefore(b *ssa.Block) (latest int32) {
	if b.IsHeader() && keepsCalling(b.Loop) {
		return int32(len(g.instrs))
	}
	for _, p := range b.Preds {
		if p.Index < b.Index {
			latest = max(latest, g.callsAfter[p.Index])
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

	case ssa.OpAdd, ssa.OpSub, ssa.OpMul, ssa.OpDiv, ssa.OpRem, ssa.OpUDiv, ssa.OpURem, ssa.OpMulHigh, ssa.OpUMulHigh,
		ssa.OpMin, ssa.OpMax, ssa.OpAnd, ssa.OpOr, ssa.OpXor, ssa.OpShl, ssa.OpShr, ssa.OpUshr, ssa.OpRotateRight:
		g.selectBinary(v)
	case ssa.OpNeg, ssa.OpAbs, ssa.OpBitCount, ssa.OpLeadingZeros, ssa.OpTrailingZeros, ssa.OpReverseBytes,
		ssa.OpSqrt, ssa.OpFloor, ssa.OpCeil, ssa.OpRint:
		g.selectUnary(v)
	case ssa.OpFMA:
		g.add(instr{kind: fma, t: machineType(v.Type)}, 0, g.value(v), g.reg(v.Args[0]), g.reg(v.Args[1]), g.reg(v.Args[2]))
	case ssa.OpConvert, ssa.OpZeroExtend, ssa.OpNarrow, ssa.OpBitcast:
		g.selectConversion(v)

	case ssa.OpCmp, ssa.OpOverflows, ssa.OpInstanceOf, ssa.OpIsSubtype:
		g.selectTest(v)
	case ssa.OpCmp3:
		g.selectThreeWay(v)
	case ssa.OpSelect:
		g.selectSelect(v)

	case ssa.OpClassOf, ssa.OpLength, ssa.OpLoad, ssa.OpLoadElem, ssa.OpLoadStatic, ssa.OpLoadRaw, ssa.OpLoadMeta, ssa.OpLoadThread:
		g.selectLoad(v)
	case ssa.OpStore, ssa.OpStoreElem, ssa.OpStoreStatic, ssa.OpStoreRaw, ssa.OpStoreThread:
		g.selectStore(v)
	case ssa.OpCompareAndSet, ssa.OpCompareAndExchange, ssa.OpGetAndAdd, ssa.OpGetAndSet:
		g.selectAtomic(v)
	case ssa.OpFence:
		g.add(instr{kind: fence, fence: [...]emit.Fence{ssa.Acquire: emit.AcquireFence, ssa.Release: emit.ReleaseFence, ssa.Volatile: emit.FullFence}[v.Order]}, 0, 0)
	case ssa.OpPublish:
		g.unfenced = true
	case ssa.OpKeepAlive:
		g.add(instr{kind: nothing}, 0, 0, operand{mode: anywhere, value: g.value(v.Args[0])})

	case ssa.OpNew, ssa.OpNewArray:
		g.selectAllocation(v)
	case ssa.OpLock, ssa.OpUnlock:
		g.selectMonitor(v)
	case ssa.OpGuard:
		f := g.selectCondition(v.Args[0], true)
		g.add(instr{kind: guard, cond: f.condition, origin: v}, 0, 0, f.operands()...)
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
		g.add(instr{kind: trap, origin: v}, 0, 0)
	case ssa.OpUnreachable:
		g.add(instr{kind: unreachable}, 0, 0)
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
		g.add(instr{kind: onward}, 0, 0)
	case ssa.BlockTry:
		g.add(instr{kind: onward}, 0, 0)
	case ssa.BlockIf:
		f := g.selectCondition(b.Control, true)
		g.add(instr{kind: branch, cond: f.condition}, 0, 0, f.operands()...)
	case ssa.BlockSwitch:
		g.add(instr{kind: multiway}, 0, 0, g.reg(b.Control), temp())
	case ssa.BlockExit:
		if b.Last().Op.Throws() {
			g.add(instr{kind: unreachable}, 0, 0)
		}
	}
}
