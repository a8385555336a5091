package vector

import (
	"math"

	"github.com/moka/moka/tier2/ssa"
)

// The inner loops of a vector loop have no polls, since vectors are live there. So each counts its iterations, and
// takes the side exit if it runs too long. The vector loop in turn does few iterations between its own polls.
const (
	outerStrip         = 128
	maxInnerIterations = 1 << 18 // of the innermost loop, in one trip of the vector loop
)

// nestEmitter emits the inner loops of a vector loop. See analysis_inner.go.
type nestEmitter struct {
	body *body
	emitters
}

// emitInnerLoopsAndChecks emits the loops directly within l, and then l's own checks.
func (n nestEmitter) emitInnerLoopsAndChecks(l *ssa.Loop) {
	for _, inner := range n.body.inner {
		if inner.Parent == l {
			n.emitInnerLoop(inner)
		}
	}
	for _, test := range n.body.exprs.checks {
		if test.loop == l {
			n.checker.ensure(test)
		}
	}
	n.checker.exitIfAnyFailed(n.scopes.of(l))
}

func (n nestEmitter) emitInnerLoop(l *innerLoop) {
	const slowestLane = 2.5 // how much longer than the average it is taken to run
	f, trips := n.body.exprs.f, l.Trips
	if !l.continues.isUniform() {
		trips *= slowestLane
	}
	outside := n.scopes.of(l.Parent)
	inside := n.scopes.open(l.Loop, outside.Block.Freq*trips)
	header := inside.Block

	phis := n.startPhis(l, header)
	budget := header.NewPhi(ssa.Int, f.Int(n.iterationLimit(l)))
	n.emitInnerLoopsAndChecks(l.Loop)
	for _, phi := range phis {
		phi.value.Args = append(phi.value.Args, n.inFormOf(phi, phi.expr.next))
	}
	var continues *ssa.Value
	if l.continues.isUniform() {
		continues = n.scalars.first(l.continues)
	} else {
		continues = inside.AnyLane(n.masks.whereTrue(inside.Builder, l.continues))
	}
	n.checker.exitIfAnyFailed(inside)

	left := inside.Block.BinaryConst(ssa.OpSub, budget, 1)
	budget.Args = append(budget.Args, left)
	n.scopes.exitUnless(inside, inside.Block.Cmp(ssa.Ne, left, f.Int(0)))

	after := n.scopes.newBlock(outside.Block.Freq)
	outside.Block.Goto(header)
	inside.Block.If(continues, header, after, 1-1/max(trips, 2))
	outside.Block = after
	n.scopes.close(l.Loop)
}

// iterationLimit shares maxInnerIterations out between two levels of inner loops.
func (n nestEmitter) iterationLimit(l *innerLoop) int32 {
	if l.HasInner || l.Parent != n.body.Loop {
		return int32(math.Sqrt(maxInnerIterations))
	}
	return maxInnerIterations
}

// innerPhi stands for one register of a phi that is varying, and for the first lane of any other.
type innerPhi struct {
	expr     *expr
	register int
	value    *ssa.Value
}

// startPhis gives the header of an inner loop the phis that are used, with their values on entry.
func (n nestEmitter) startPhis(l *innerLoop, header *ssa.Block) (phis []innerPhi) {
	for _, e := range l.phis {
		switch {
		case e.demandedBits == 0:
		case e.variation != varying:
			phi := innerPhi{expr: e}
			phi.value = header.NewPhi(e.typ, n.inFormOf(phi, e.args[0]))
			n.scalars.define(e, phi.value)
			phis = append(phis, phi)
		default:
			size := e.fullSize()
			for register := range n.registers(size) {
				phi := innerPhi{expr: e, register: register}
				phi.value = header.NewPhi(ssa.Vector, n.inFormOf(phi, e.args[0]))
				phi.value.Shape = n.unit.Shape(e.lane(size))
				n.vectors.define(e, size, register, phi.value)
				phis = append(phis, phi)
			}
		}
	}
	return phis
}

// inFormOf returns e as an argument for a phi.
func (n nestEmitter) inFormOf(phi innerPhi, e *expr) *ssa.Value {
	if phi.expr.variation != varying {
		return n.scalars.first(e)
	}
	return n.vectors.register(e, phi.expr.fullSize(), phi.register)
}
