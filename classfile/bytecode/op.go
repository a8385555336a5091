// Package bytecode describes Java bytecode: the opcode table, an instruction decoder, basic blocks
// and dataflow analyses over them.
//
// Nothing here loads a class. NewGraph checks the structure of the code it is given and reports
// what is wrong; Decode trusts its input, so untrusted code goes through NewGraph first. Longs and
// doubles take two slots, in locals and on the operand stack alike. Every analysis is immutable
// once built, and may be shared between goroutines.
package bytecode

import "strconv"

// Op is an opcode.
type Op uint8

// Form is the layout of the operands that follow an opcode.
type Form uint8

// The operand forms.
const (
	FormNone      Form = iota
	FormByte           // a signed byte
	FormShort          // a signed 16-bit value
	FormLocal          // a local's index
	FormIncrement      // a local's index and a signed byte
	FormPoolByte       // an 8-bit constant pool index
	FormPoolIndex      // a 16-bit constant pool index
	FormPoolCall       // a pool index and two more bytes
	FormPoolDims       // a pool index and a count of dimensions
	FormBranch         // a 16-bit offset
	FormFarBranch      // a 32-bit offset
	FormTable          // tableswitch
	FormLookup         // lookupswitch
	FormPrefix         // wide
)

var formLengths = [...]uint8{
	FormNone: 1, FormByte: 2, FormShort: 3, FormLocal: 2, FormIncrement: 3, FormPoolByte: 2,
	FormPoolIndex: 3, FormPoolCall: 5, FormPoolDims: 4, FormBranch: 3, FormFarBranch: 5, FormPrefix: 0,
}

type opFlags uint8

const (
	mayThrow opFlags = 1 << iota
	endsFlow
	variable
	shuffles
	readsLocal
	writesLocal
)

type opInfo struct {
	name      string
	pop, push string
	form      Form
	flags     opFlags
	general   Op   // the opcode that this one abbreviates or widens, if any
	implied   int8 // the operand that a short form stands for
}

// String returns the opcode's mnemonic.
func (op Op) String() string {
	if op >= NumOps {
		return "opcode " + strconv.Itoa(int(op))
	}
	return ops[op].name
}

// Form returns the layout of op's operands.
func (op Op) Form() Form { return ops[op].form }

// Len returns the length of an instruction with this opcode, or 0 for the switches and wide.
func (op Op) Len() int { return int(formLengths[ops[op].form]) }

// Effect returns what op pops and pushes, deepest first: I, J, F, D, A for a reference and R for a
// return address. If op Shuffles, each letter from a to d names one slot of any kind. If op
// IsVariable, both are empty.
func (op Op) Effect() (pop, push string) { return ops[op].pop, ops[op].push }

// IsVariable reports whether op's stack effect depends on its operands.
func (op Op) IsVariable() bool { return ops[op].flags&variable != 0 }

// Shuffles reports whether op only rearranges stack slots: pop, dup, swap and their variants.
func (op Op) Shuffles() bool { return ops[op].flags&shuffles != 0 }

// MayThrow reports whether op can throw an exception or a linkage error.
func (op Op) MayThrow() bool { return ops[op].flags&mayThrow != 0 }

// MayThrowIfLocksPair is MayThrow in a method whose locks pair. There a monitorexit and a return cannot
// throw, since their only exception is IllegalMonitorStateException.
func (op Op) MayThrowIfLocksPair() bool { return op.MayThrow() && op != Monitorexit && !op.IsReturn() }

// ElementKind returns the descriptor letter of what an array load or store accesses. It is L for
// references, and B for both bytes and booleans.
func (op Op) ElementKind() byte {
	const kinds = "IJFDLBCS"
	if op >= Iastore {
		return kinds[op-Iastore]
	}
	return kinds[op-Iaload]
}

// FallsThrough reports whether the next instruction can run after op.
func (op Op) FallsThrough() bool { return ops[op].flags&endsFlow == 0 }

// ReadsLocal reports whether op is a load, iinc or ret.
func (op Op) ReadsLocal() bool { return ops[op].flags&readsLocal != 0 }

// WritesLocal reports whether op is a store or iinc.
func (op Op) WritesLocal() bool { return ops[op].flags&writesLocal != 0 }

// IsBranch reports whether op has one target: an if, goto or jsr.
func (op Op) IsBranch() bool { return op.Form() == FormBranch || op.Form() == FormFarBranch }

// IsIf reports whether op is a conditional branch.
func (op Op) IsIf() bool { return op >= Ifeq && op <= IfAcmpne || op == Ifnull || op == Ifnonnull }

// IsSwitch reports whether op is tableswitch or lookupswitch.
func (op Op) IsSwitch() bool { return op == Tableswitch || op == Lookupswitch }

// IsReturn reports whether op returns from the method.
func (op Op) IsReturn() bool { return op >= Ireturn && op <= Return }

// IsInvoke reports whether op calls a method.
func (op Op) IsInvoke() bool { return op >= Invokevirtual && op <= Invokedynamic }

// Negate returns the conditional branch that is taken exactly when op is not.
func (op Op) Negate() Op {
	if op >= Ifnull {
		return op ^ 1
	}
	return Ifeq + ((op - Ifeq) ^ 1)
}

// LocalSlots returns how many locals a load, store, iinc or ret touches.
func (op Op) LocalSlots() int { return max(1, Slots(ops[op].pop), Slots(ops[op].push)) }

// Slots returns how many stack slots the values of an Effect string take.
func Slots(kinds string) int {
	n := len(kinds)
	for i := range len(kinds) {
		if kinds[i] == 'J' || kinds[i] == 'D' {
			n++
		}
	}
	return n
}
