package ssa

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Check returns the first broken invariant of f, which it analyses.
func Check(f *Func) error {
	for _, b := range f.Blocks {
		if err := checkEdges(b); err != nil {
			return fmt.Errorf("%v: %w", b, err)
		}
	}
	f.Analyze()
	c := checker{place: make([]int32, f.NumValues())}
	for _, b := range f.Blocks {
		place := int32(0)
		for v := range b.All {
			if v.Block != b || c.place[v.ID] != 0 {
				return fmt.Errorf("%v: %s belongs elsewhere", b, v.Definition())
			}
			place++
			c.place[v.ID] = place
		}
	}
	for _, b := range f.Blocks {
		if err := c.checkEnding(b); err != nil {
			return fmt.Errorf("%v: %w", b, err)
		}
		for v := range b.All {
			if err := c.checkValue(v); err != nil {
				return fmt.Errorf("%v: %s: %w", b, v.Definition(), err)
			}
		}
	}
	return nil
}

// CheckNullTests proves each claim that a reference is not null from the tests above it. f has passed Check.
// An access rests on its proof, and so needs no search of its own.
func CheckNullTests(f *Func) error {
	prover := NonNullProver()
	for _, b := range f.Blocks {
		for _, phi := range b.Phis {
			for edge, a := range phi.Args {
				if phi.Facts.NonNull && !prover.holdsOnEdge(a.Resolved(), b.Preds[edge], b) {
					return fmt.Errorf("%v: %s: %v may be null", b, phi.Definition(), a)
				}
			}
		}
		for place, v := range b.Values {
			for i, a := range v.Args {
				if !v.IsAccess() && v.Dereferences(i) && !prover.Holds(a, b, place) {
					return fmt.Errorf("%v: %s: %v may be null", b, v.Definition(), a)
				}
			}
		}
	}
	return nil
}

type checker struct {
	place []int32 // of each value in its block, from 1
}

// atEnd is a place after all the values of a block.
const atEnd = math.MaxInt32

func checkEdges(b *Block) error {
	if len(b.Preds) == 0 && len(b.Succs) == 0 && b != b.Func.Entry {
		return nil // never used
	}
	successors := [...]int{BlockGoto: 1, BlockIf: 2, BlockSwitch: max(1, len(b.Succs)), BlockTry: 2, BlockExit: 0}
	want := successors[b.Kind]
	if len(b.Succs) != want || len(b.Odds) != want {
		return fmt.Errorf("a %v has %d successors and %d odds", b.Kind, len(b.Succs), len(b.Odds))
	}
	for i, s := range b.Succs {
		if slices.Index(b.Succs, s) != i || s.PredIndex(b) < 0 {
			return fmt.Errorf("the edge to %v is doubled or one-sided", s)
		}
		if odds := b.Odds[i]; !(odds >= 0 && odds <= 1.001) {
			return fmt.Errorf("the edge to %v has odds %v", s, odds)
		}
	}
	for i, p := range b.Preds {
		if b.PredIndex(p) != i || !slices.Contains(p.Succs, b) {
			return fmt.Errorf("the edge from %v is doubled or one-sided", p)
		}
	}
	for _, phi := range b.Phis {
		if phi.Op == OpPhi && len(phi.Args) != len(b.Preds) {
			return fmt.Errorf("%s: there are %d predecessors", phi.Definition(), len(b.Preds))
		}
	}
	return nil
}

func (c *checker) checkEnding(b *Block) error {
	switch b.Kind {
	case BlockIf, BlockSwitch:
		if b.Control == nil || b.Control.Type != Int {
			return errors.New("the control is not an int")
		}
		return c.checkAvailable(b.Control, b, atEnd)
	case BlockTry:
		handler := b.Succs[1]
		if len(b.Values) == 0 || !b.Last().Op.Throws() {
			return errors.New("the last value does not throw")
		}
		catches := len(handler.Values) > 0 && handler.Values[0].Op == OpCatch
		if len(b.Succs[0].Preds) != 1 || len(handler.Preds) != 1 || !catches {
			return errors.New("a successor is shared, or the handler does not start with Catch")
		}
	case BlockExit:
		if len(b.Values) == 0 || !b.Last().Op.has(exits|throws) {
			return errors.New("the last value completes")
		}
	}
	return nil
}

// checkAvailable tests that v is defined before a place in b.
func (c *checker) checkAvailable(v *Value, b *Block, place int32) error {
	switch {
	case v == nil || v.Op == OpInvalid || c.place[v.ID] == 0:
		return fmt.Errorf("%v is in no block", v)
	case v.Block == b && c.place[v.ID] >= place, !v.Block.Dominates(b):
		return fmt.Errorf("%v does not come before it on every path", v)
	case v.Block != b && v.Block.Kind == BlockTry && v == v.Block.Last() && !v.Block.Succs[0].Dominates(b):
		return fmt.Errorf("%v may have thrown", v)
	}
	return nil
}

func (c *checker) checkValue(v *Value) error {
	for _, check := range [...]func(*Value) error{c.checkForm, c.checkState, c.checkArguments, c.checkProof} {
		if err := check(v); err != nil {
			return err
		}
	}
	return nil
}

// checkForm tests that v has the parts that its operation needs, and lies where that may.
func (c *checker) checkForm(v *Value) error {
	b := v.Block
	switch want := ops[v.Op].args; {
	case want != variadic && int(want) != len(v.Args):
		return fmt.Errorf("want %d arguments", want)
	case v.Op == OpPhi && int(c.place[v.ID]) > len(b.Phis):
		return errors.New("a phi among the values")
	case (v.Op.IsConstant() || v.Op == OpParam || v.Op == OpOSRLocal) && b != b.Func.Entry:
		return errors.New("not in the entry block")
	case v.Op.has(exits) && (b.Kind != BlockExit || b.Last() != v):
		return errors.New("not at the end of an exit")
	case v.Op == OpCatch && (len(b.Preds) != 1 || b.Preds[0].Kind != BlockTry || b.Values[0] != v):
		return errors.New("not at the start of a handler")
	case v.State == nil && v.Op.NeedsState() && !v.IsAllocation() && v.Op != OpBox:
		return errors.New("no state")
	case v.Op == OpState && (v.Frame == nil || int(v.Frame.Locals+v.Frame.Stack) > len(v.Args)):
		return errors.New("the frame does not fit the arguments")
	case v.Op == OpVirtual && len(v.Slots) != len(v.Args):
		return errors.New("the slots do not fit the arguments")
	}
	return nil
}

func (c *checker) checkState(v *Value) error {
	if v.State == nil {
		return nil
	}
	if v.State.Resolved().Op != OpState || !v.Op.NeedsState() && v.Op != OpState {
		return errors.New("a wrong state")
	}
	return c.checkAvailable(v.State, v.Block, c.place[v.ID])
}

func (c *checker) checkArguments(v *Value) error {
	for i, a := range v.Args {
		in, place := v.Block, c.place[v.ID]
		if v.Op == OpPhi {
			in, place = v.Block.Preds[i], atEnd
		} else if v.Op == OpVirtual && a.Op == OpVirtual { // they may form cycles
			place = atEnd
		}
		if err := c.checkAvailable(a, in, place); err != nil {
			return err
		}
		if (a.Type == Void || a.Op == OpVirtual) && !v.Op.IsDeoptInfo() && v.Op != OpCopy {
			return fmt.Errorf("%v has no result", a)
		}
	}
	if !wellTyped(v) {
		return errors.New("wrong types")
	}
	return nil
}

func (c *checker) checkProof(v *Value) error {
	switch {
	case !v.IsAccess() && v.Proof == nil:
		return nil
	case !v.IsAccess():
		return errors.New("a needless proof")
	case !v.IsProtected():
		return errors.New("no proof that it is safe")
	}
	return c.checkAvailable(v.Proof, v.Block, c.place[v.ID])
}

func wellTyped(v *Value) bool {
	are := func(types ...Type) bool {
		return slices.EqualFunc(v.Args, types, func(a *Value, t Type) bool { return a.Type == t })
	}
	t := v.Type
	switch v.Op {
	case OpPhi, OpCopy, OpRefine, OpAdd, OpSub, OpMul, OpDiv, OpNeg, OpAbs, OpMin, OpMax:
		return !slices.ContainsFunc(v.Args, func(a *Value) bool { return a.Type != t })
	case OpRem, OpUDiv, OpURem, OpMulHigh, OpUMulHigh, OpAnd, OpOr, OpXor:
		return !t.IsFloat() && are(t, t)
	case OpShl, OpShr, OpUshr, OpRotateRight:
		return !t.IsFloat() && are(t, Int)
	case OpCmp, OpCmp3, OpOverflows:
		return t == Int && v.Args[0].Type == v.Args[1].Type
	case OpSelect:
		return are(Int, t, t)
	case OpZeroExtend:
		return t == Long && are(Int)
	case OpNarrow:
		return t == Int && are(Int)
	case OpBitcast:
		return t.Bits() == v.Args[0].Type.Bits() && t != v.Args[0].Type
	case OpInstanceOf, OpClassOf, OpLength:
		return t == Int && are(Ref)
	case OpLoad:
		return t == TypeOf(v.Kind) && are(Ref)
	case OpStore:
		return are(Ref, TypeOf(v.Kind))
	case OpLoadElem:
		return t == TypeOf(v.Kind) && are(Ref, Int)
	case OpStoreElem:
		return are(Ref, Int, TypeOf(v.Kind))
	case OpStoreStatic:
		return are(TypeOf(v.Kind))
	case OpLoadRaw:
		return t == TypeOf(v.Kind) && are(Ref, Long)
	case OpStoreRaw:
		return are(Ref, Long, TypeOf(v.Kind))
	case OpNewArray:
		return t == Ref && are(Int, Int)
	case OpLock, OpUnlock, OpThrow, OpPublish, OpKeepAlive:
		return are(Ref)
	case OpGuard:
		return are(Int)
	}
	return true
}
