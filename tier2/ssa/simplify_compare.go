package ssa

func (b *Block) simplifyCmp(v *Value) *Value {
	if v.Args[0].Op.IsConstant() && !v.Args[1].Op.IsConstant() {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
		v.Cond = v.Cond.Swapped()
	}
	f, c, x, y := b.Func, v.Cond, v.Args[0], v.Args[1]
	switch {
	case c.Outcomes() == 0:
		return f.Bool(false)
	case c.Negated(x.Type).Outcomes() == 0:
		return f.Bool(true)
	case x.Type.IsFloat():
		return nil
	case x == y:
		return f.Bool(c&Equal != 0)
	case x.Type == Ref:
		return b.simplifyRefCmp(c, x, y)
	case x.Op == OpClassConst && (y.Op == OpClassConst || y.IsConst(0)) && c.IsEquality():
		return f.Bool(c == Ne)
	case x.Op == OpClassOf && y.Op == OpClassConst && c.IsEquality() && !x.Args[0].Facts.MayHaveClass(y.Class):
		return f.Bool(c == Ne)
	case y.Op == OpConst:
		return b.simplifyCmpWithConstant(c, x, y)
	}
	return nil
}

func (b *Block) simplifyCmpWithConstant(c Cond, x, y *Value) *Value {
	f := b.Func
	switch {
	case x.Op == OpCmp3:
		return b.simplifyCmpOfThreeWay(c, x, y)
	case x.IsBool():
		return b.simplifyCmpOfTest(c, x, y)
	case x.Op == OpSelect && x.Args[1].Op == OpConst && x.Args[2].Op == OpConst:
		return b.Select(x.Args[0], f.Bool(c.holds(x.Args[1], y)), f.Bool(c.holds(x.Args[2], y)))
	case y.Aux == 0 && (c == Below || c == AboveEq):
		return f.Bool(c == AboveEq)
	case y.Aux != 0 || !c.IsEquality():
		return nil
	case x.Op == OpSub || x.Op == OpXor: // a-b == 0 is a == b
		return b.Cmp(c, x.Args[0], x.Args[1])
	}
	// Whether a power of two divides a number does not depend on its sign.
	if n, ok := x.ConstOperand(OpRem); ok && n > 0 && n&(n-1) == 0 {
		return b.Cmp(c, b.BinaryConst(OpAnd, x.Args[0], n-1), y)
	}
	return nil
}

// holds reports whether two constants stand in relation c.
func (c Cond) holds(x, y *Value) bool { return c&outcome(x, y, c) != 0 }

// simplifyCmpOfThreeWay compares the operands of the OpCmp3 x directly: lcmp(a, b) >= 0 is a >= b.
func (b *Block) simplifyCmpOfThreeWay(c Cond, x, y *Value) *Value {
	last := Greater
	if x.Args[0].Type.IsFloat() {
		last = Unordered
	}
	direct := x.Cond & Unsigned
	for o := Less; o <= last; o <<= 1 {
		if result := b.Func.Int(threeWay(o, int32(x.Aux))); c.holds(result, y) {
			direct |= o
		}
	}
	if direct.Outcomes().IsEquality() {
		direct = direct.Outcomes()
	}
	return b.Cmp(direct, x.Args[0], x.Args[1])
}

// simplifyCmpOfTest takes an x that is 0 or 1.
func (b *Block) simplifyCmpOfTest(c Cond, x, y *Value) *Value {
	f := b.Func
	ifTrue := c.holds(f.Int(1), y)
	ifFalse := c.holds(f.Int(0), y)
	switch {
	case ifTrue == ifFalse:
		return f.Bool(ifTrue)
	case ifTrue:
		return x
	case x.Op == OpCmp:
		return b.Cmp(x.Cond.Negated(x.Args[0].Type), x.Args[0], x.Args[1])
	}
	return nil
}

func (b *Block) simplifySelect(cond, x, y *Value) *Value {
	switch {
	case x == y, cond.Op == OpConst && cond.Aux != 0:
		return x
	case cond.Op == OpConst:
		return y
	case x.Type == Int && x.IsConst(1) && y.IsConst(0):
		return b.Cmp(Ne, cond, y)
	case x.Type == Int && x.IsConst(0) && y.IsConst(1):
		return b.Not(cond)
	case cond.Op != OpCmp || !x.Type.IsInteger() || cond.Cond.IsUnsigned():
		return nil
	}
	// A choice between the very values that were compared is a minimum, a maximum or one of them.
	c := cond.Cond
	switch left, right := cond.Args[0], cond.Args[1]; {
	case left == y && right == x:
		c = c.Swapped()
	case left != x || right != y:
		return nil
	}
	switch c {
	case Lt, Le:
		return b.Binary(OpMin, x, y)
	case Gt, Ge:
		return b.Binary(OpMax, x, y)
	case Eq:
		return y
	}
	return x
}
