package codegen

import (
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/regalloc"
	"github.com/moka/moka/tier2/ssa"
)

// selectParameters defines the parameters. Those in registers come first, before a load can take one of the registers.
func (g *Generator) selectParameters(entry *ssa.Block) {
	g.args = g.args[:0]
	arguments := g.asm.Arguments()
	for k := range g.task.Method.Params() {
		g.args = append(g.args, arguments.Next(emit.TypeOf(k)))
	}
	for _, v := range entry.Values {
		if v.Op == ssa.OpParam && g.args[v.Aux].IsReg() {
			g.add(instr{kind: nothing}, 0, g.value(v))
			g.fixResult(g.args[v.Aux].Reg())
		}
	}
	for _, v := range entry.Values {
		var a emit.Addr
		switch {
		case v.Op == ssa.OpOSRLocal:
			a = g.asm.Spill(int(v.Aux))
		case v.Op == ssa.OpParam && g.args[v.Aux].IsMem():
			a = g.args[v.Aux].Addr()
		default:
			continue
		}
		g.add(instr{kind: move, t: machineType(v.Type)}, 0, g.value(v), at(a.Base, int64(a.Disp)))
	}
}

// fixResult says in which register the last instruction leaves its result.
func (g *Generator) fixResult(r emit.Reg) { g.code.Instrs[len(g.code.Instrs)-1].Reg = r }

// resultOf returns the value that v defines, or zero.
func (g *Generator) resultOf(v *ssa.Value) regalloc.Value {
	if v.Type == ssa.Void {
		return 0
	}
	return g.value(v)
}

// argument returns v as an operand that the instruction copies to place. If that is a register, v aims for it.
func (g *Generator) argument(v *ssa.Value, place emit.Operand) operand {
	if n, ok := bitsOf(v); ok {
		return constant(n)
	}
	value := g.value(v)
	if info := &g.code.Values[value]; place.IsReg() && info.Hint == emit.NoReg {
		info.Hint = place.Reg()
	}
	return operand{mode: anywhere, value: value}
}

// argumentPlace returns where argument i of a call goes. The calls for one instruction are in order.
func (g *Generator) argumentPlace(call *ssa.Value, i int, arguments *emit.Arguments) emit.Operand {
	if call.Dispatch >= ssa.Linked && i == len(call.Args)-1 {
		return emit.R(g.asm.Method)
	}
	return arguments.Next(machineType(call.Args[i].Type))
}

func (g *Generator) selectCall(v *ssa.Value) {
	operands := make([]operand, 0, 16)
	arguments := g.asm.Arguments()
	for i, arg := range v.Args {
		operands = append(operands, g.argument(arg, g.argumentPlace(v, i, &arguments)))
	}
	if class := g.receiverClass(v); class != 0 {
		g.code.Values[class].Hint = g.asm.Method
		operands = append(operands, operand{mode: anywhere, value: class})
	}
	flags := regalloc.Call
	if v.Op == ssa.OpCall {
		flags |= regalloc.Safepoint
		g.makesCall = true
	}
	g.add(instr{kind: call, origin: v}, flags, g.resultOf(v), operands...)
	g.fixResult(emit.ResultReg(machineType(v.Type)))
	if !isRare(g.block) {
		g.lastCall = int32(len(g.instrs))
	}
}

// receiverClass returns the class by which a call dispatches, if a test has just loaded it.
func (g *Generator) receiverClass(call *ssa.Value) regalloc.Value {
	if call.Op != ssa.OpCall || call.Dispatch != ssa.Virtual || call.Method.Block().Dispatch == layout.DispatchDirect {
		return 0
	}
	return g.reusable(g.nodes[call.Args[0].ID].class)
}

func (g *Generator) writeCall(i int32, args []emit.Operand) {
	v, arguments := g.instrs[i].origin, g.asm.Arguments()
	hasClass := len(args) > len(v.Args)
	if hasClass {
		g.asm.AddMove(emit.I32, emit.R(g.asm.Method), args[len(v.Args)])
	}
	for n, arg := range args[:len(v.Args)] {
		g.asm.AddMove(machineType(v.Args[n].Type), g.argumentPlace(v, n, &arguments), arg)
	}
	g.asm.FlushMoves()
	if v.Op == ssa.OpArrayCopy {
		g.asm.CopyElements(v.Kind)
		return
	}
	var returnAddress int
	switch pad := g.landingPad(v); {
	case v.Dispatch == ssa.Direct && v.Method == g.task.Method && g.task.OSR == jit.NoOSR:
		returnAddress = g.asm.CallSelf(g.entry, pad)
	case v.Dispatch == ssa.Direct:
		returnAddress = g.asm.CallDirect(v.Method, pad)
	case hasClass:
		returnAddress = g.asm.CallInClass(v.Method, pad)
	case v.Dispatch == ssa.Virtual:
		returnAddress = g.asm.CallDispatched(v.Method, pad)
	default:
		returnAddress = g.asm.CallBlock(v.Dispatch == ssa.LinkedVirtual, pad)
	}
	g.addSite(i, returnAddress)
}

// landingPad returns where an exception from v goes, or zero if it leaves the method.
func (g *Generator) landingPad(v *ssa.Value) emit.Label {
	if b := v.Block; b.Kind == ssa.BlockTry && b.Last() == v {
		return g.labelOf(b.Succs[1])
	}
	return 0
}

func (g *Generator) selectHelper(v *ssa.Value) {
	operands := make([]operand, 0, len(layout.Thread{}.Args))
	for _, arg := range v.Args {
		operands = append(operands, g.argument(arg, emit.Imm(0))) // it goes to memory, so no register is better
	}
	var flags regalloc.Flags
	if v.Op == ssa.OpHelper {
		flags = regalloc.Safepoint
	}
	g.add(instr{kind: helper, origin: v}, flags, g.resultOf(v), operands...)
}

func (g *Generator) writeHelper(i int32, dst emit.Reg, args []emit.Operand) {
	v := g.instrs[i].origin
	for n, arg := range args {
		g.asm.SetHelperArg(n, machineType(v.Args[n].Type), arg)
	}
	g.callHelper(i, layout.Helper(v.Aux))
	if v.Type != ssa.Void && v.Uses > 0 {
		g.asm.Move(machineType(v.Type), emit.R(dst), g.asm.HelperResult())
	}
}

func (g *Generator) selectExit(v *ssa.Value) {
	switch {
	case v.Op == ssa.OpThrow:
		g.addEffect(instr{kind: throw}, g.source(copied, v.Args[0]))
	case len(v.Args) == 0:
		g.addEffect(instr{kind: ret})
	default:
		t := machineType(v.Args[0].Type)
		g.addEffect(instr{kind: ret, t: t}, g.argument(v.Args[0], emit.R(emit.ResultReg(t))))
	}
}
