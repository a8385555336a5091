package tier1

import (
	"slices"

	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

// The frame state doubles as the register allocator. A value gets a register when an instruction needs it in one,
// and keeps it until its slot dies or the register is taken for something else, least recently used first.
// An instruction pins the registers that it has asked for, so that it cannot lose them to its own later requests.

const slotSize = 8

// value is what one slot of the frame holds. A long or a double is in the first of its two slots.
type value struct {
	bits  int64       // of a constant; for a reference its cell, or zero for null
	kind  layout.Kind // zero if the slot is dead, and then nothing else counts
	reg   emit.Reg    // or NoReg
	flags valueFlags
}

type valueFlags uint8

const (
	inHome   valueFlags = 1 << iota // the slot's home holds the value
	constant                        // bits holds the value
	nonNull
)

func valueInHome(k layout.Kind) value { return value{kind: k, reg: emit.NoReg, flags: inHome} }

func (v value) is(f valueFlags) bool   { return v.flags&f != 0 }
func (v value) isLive() bool           { return v.kind != 0 }
func (v value) inReg() bool            { return v.isLive() && v.reg != emit.NoReg }
func (v value) machineType() emit.Type { return emit.TypeOf(v.kind) }

// frame is the frame state at the instruction being compiled. A snapshot is a copy of its slots.
type frame struct {
	slots []value // the locals and then the operands of each scope, the outermost first
	top   int     // the slots from here on are dead

	owners [64]uint16  // how many slots have each register
	owned  emit.RegSet // the registers that have any owner
	pinned emit.RegSet // the current instruction needs these
	clock  uint32      // ticks at each use of a register
	usedAt [64]uint32  // the clock at each register's last use

	// rangeChecked holds, for a register with an index, the registers with the arrays that it has been
	// checked against on every path to here. An entry counts only if its register is in checkedIndexes.
	rangeChecked   [jit.FirstFloatReg]emit.RegSet
	checkedIndexes emit.RegSet
}

func (f *frame) reset(slots int) {
	*f = frame{slots: slices.Grow(f.slots[:0], slots)[:slots]}
	clear(f.slots)
}

// set replaces what slot i holds.
func (f *frame) set(i int, v value) {
	if old := f.slots[i]; old.inReg() {
		f.owners[old.reg]--
		if f.owners[old.reg] == 0 {
			f.owned &^= 1 << old.reg
		}
	}
	f.slots[i] = v
	if v.inReg() {
		if f.owners[v.reg] == 0 && f.checkedIndexes != 0 { // it may have a new value
			f.forgetRangeChecks(v.reg)
		}
		f.owners[v.reg]++
		f.owned |= 1 << v.reg
	}
}

func (f *frame) isRangeChecked(index, array emit.Reg) bool {
	return f.checkedIndexes.Has(index) && f.rangeChecked[index].Has(array)
}

func (f *frame) setRangeChecked(index, array emit.Reg) {
	if !f.checkedIndexes.Has(index) {
		f.rangeChecked[index] = 0
	}
	f.checkedIndexes |= 1 << index
	f.rangeChecked[index] |= 1 << array
}

func (f *frame) forgetRangeChecks(r emit.Reg) {
	f.checkedIndexes &^= 1 << r
	for index := range f.checkedIndexes.All {
		f.rangeChecked[index] &^= 1 << r
	}
}

func (f *frame) setReg(i int, r emit.Reg) {
	v := f.slots[i]
	v.reg = r
	f.set(i, v)
}

// load replaces the frame state by a snapshot.
func (f *frame) load(snapshot []value) {
	f.checkedIndexes = 0
	f.popTo(len(snapshot))
	for i, v := range snapshot {
		f.set(i, v)
	}
	f.top = len(snapshot)
}

func (f *frame) push(v value) {
	f.set(f.top, v)
	f.top += v.kind.Slots()
}

// popTo drops the slots from i on. Their registers, if pinned, keep their values to the end of the instruction.
func (f *frame) popTo(i int) {
	for f.top > i {
		f.top--
		f.set(f.top, value{})
	}
}

// pin keeps r from being given away during the current instruction, and returns it.
func (f *frame) pin(r emit.Reg) emit.Reg {
	f.clock++
	f.usedAt[r] = f.clock
	f.pinned |= 1 << r
	return r
}

// setNonNull records what is known of the reference in r, for every slot that has it.
func (f *frame) setNonNull(r emit.Reg, known bool) {
	remaining := f.owners[r]
	for i := f.top - 1; remaining > 0; i-- {
		v := &f.slots[i]
		if !v.inReg() || v.reg != r {
			continue
		}
		remaining--
		if known {
			v.flags |= nonNull
		} else {
			v.flags &^= nonNull
		}
	}
}

func (c *Compiler) home(i int) emit.Operand { return emit.Mem(emit.At(c.e.SP, int32(slotSize*i))) }

// place returns the best place to read v from, as it stands in slot i.
func (c *Compiler) place(i int, v value) emit.Operand {
	switch {
	case v.is(constant) && (v.kind != layout.Reference || v.bits == 0):
		return emit.Imm(v.bits)
	case v.inReg():
		return emit.R(v.reg)
	case v.is(constant):
		return emit.Mem(c.e.Global(layout.Offset(v.bits)))
	}
	return c.home(i)
}

// operand returns where slot i is, and keeps it there for this instruction.
func (c *Compiler) operand(i int) emit.Operand {
	o := c.place(i, c.slots[i])
	if o.IsReg() {
		c.pin(o.Reg())
	}
	return o
}

// reg brings slot i into a register for this instruction.
func (c *Compiler) reg(i int) emit.Reg {
	v := c.slots[i]
	if v.inReg() {
		return c.pin(v.reg)
	}
	r := c.temp(v.kind)
	c.e.Move(v.machineType(), emit.R(r), c.place(i, v))
	c.setReg(i, r)
	return r
}

// regOrImm is operand for an instruction that cannot take memory.
func (c *Compiler) regOrImm(i int) emit.Operand {
	if o := c.operand(i); !o.IsMem() {
		return o
	}
	return emit.R(c.reg(i))
}

// registers returns the registers that can hold a value of kind k.
func (c *Compiler) registers(k layout.Kind) emit.RegSet {
	if k.IsFloat() {
		return c.e.Floats
	}
	return c.e.Ints
}

// free returns the registers for kind k that can be taken without an eviction.
func (c *Compiler) free(k layout.Kind) emit.RegSet { return c.registers(k) &^ c.owned &^ c.pinned }

// temp takes a register for this instruction. If none is free, it empties the one that was used longest ago.
func (c *Compiler) temp(k layout.Kind) emit.Reg {
	if free := c.free(k); free != 0 {
		return c.pin(free.First())
	}
	candidates := c.registers(k) &^ c.pinned
	victim := candidates.First()
	for r := range candidates.All {
		if c.usedAt[r] < c.usedAt[victim] {
			victim = r
		}
	}
	for i := c.top - 1; c.owned.Has(victim); i-- {
		if v := c.slots[i]; v.inReg() && v.reg == victim {
			c.evict(i)
		}
	}
	return c.pin(victim)
}

func (c *Compiler) intTemp() emit.Reg { return c.temp(layout.Int) }

// result pops the operands from slot first on, and pushes a value of kind k, which the caller then
// computes. Its register is that of the first of the inputs that is no longer needed, if there is one.
func (c *Compiler) result(first int, k layout.Kind, inputs ...emit.Operand) emit.Reg {
	c.popTo(first)
	for _, in := range inputs {
		if in.IsReg() && (c.registers(k) &^ c.owned).Has(in.Reg()) {
			return c.pushReg(k, in.Reg(), 0)
		}
	}
	return c.pushReg(k, c.temp(k), 0)
}

func (c *Compiler) pushReg(k layout.Kind, r emit.Reg, flags valueFlags) emit.Reg {
	c.push(value{kind: k.Widened(), reg: c.pin(r), flags: flags})
	return r
}

// pushConstant pushes a constant. The bits of a reference are its cell.
func (c *Compiler) pushConstant(k layout.Kind, bits int64) {
	v := value{bits: bits, kind: k.Widened(), reg: emit.NoReg, flags: constant}
	switch {
	case k == layout.Reference && bits != 0:
		v.flags |= nonNull
		c.useCell(layout.Cell(bits))
	case v.kind == layout.Int:
		v.bits = int64(int32(bits))
	}
	c.push(v)
}

func (c *Compiler) useCell(cell layout.Cell) {
	if !slices.Contains(c.code.Constants, cell) {
		c.code.Constants = append(c.code.Constants, cell)
	}
}

// writeHome makes sure that slot i has its value in its home.
func (c *Compiler) writeHome(i int) {
	if v := &c.slots[i]; !v.is(inHome) {
		c.e.Move(v.machineType(), c.home(i), c.place(i, *v))
		v.flags |= inHome
	}
}

// evict takes slot i out of its register.
func (c *Compiler) evict(i int) {
	if !c.slots[i].is(constant) {
		c.writeHome(i)
	}
	c.setReg(i, emit.NoReg)
}

// movable returns the value of slot i in a form that another slot can take.
func (c *Compiler) movable(i int) value {
	if v := c.slots[i]; v.isLive() && !v.is(constant) {
		c.reg(i)
	}
	v := c.slots[i]
	v.flags &^= inHome
	return v
}
