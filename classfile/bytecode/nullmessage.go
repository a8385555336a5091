package bytecode

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/moka/moka/classfile"
)

// maxCauseDepth is how many field and array accesses a message spells out.
const maxCauseDepth = 5

// NullMessage returns the text of a NullPointerException raised at bci: what failed and, if one
// expression is to blame, which. It returns "" if the instruction cannot raise one by itself, as
// for an exception that the program constructed. locals is the local variable table, if any.
func NullMessage(m Method, bci int, locals []classfile.Local) string {
	in := Decode(m.Code.Bytes, bci)
	action := failedAction(m.Pool, in)
	if action == "" {
		return ""
	}
	g, err := NewGraph(m.Code)
	if err != nil {
		return action
	}
	solution, err := Solve(g, sourceProblem{m}, &sources{})
	if err != nil {
		return action
	}
	d := describer{m, locals, solution}
	popped, _ := in.StackEffect(m.Pool)
	source, _, ok := d.source(bci, popped-1)
	if !ok {
		return action
	}
	switch cause := d.describe(bci, popped-1, maxCauseDepth); {
	case cause == "":
		return action
	case source.Op.IsInvoke():
		return action + ` because the return value of "` + cause + `" is null`
	default:
		return action + ` because "` + cause + `" is null`
	}
}

func failedAction(pool Pool, in Instruction) string {
	elements := [...]string{"int", "long", "float", "double", "object", "byte/boolean", "char", "short"}
	switch op := in.Op; {
	case op >= Iaload && op <= Saload:
		return "Cannot load from " + elements[op-Iaload] + " array"
	case op >= Iastore && op <= Sastore:
		return "Cannot store to " + elements[op-Iastore] + " array"
	}
	switch in.Op {
	case Arraylength:
		return "Cannot read the array length"
	case Athrow:
		return "Cannot throw exception"
	case Monitorenter:
		return "Cannot enter synchronized block"
	case Monitorexit:
		return "Cannot exit synchronized block"
	case Getfield:
		_, name, _ := pool.Member(in.PoolIndex())
		return `Cannot read field "` + name + `"`
	case Putfield:
		_, name, _ := pool.Member(in.PoolIndex())
		return `Cannot assign field "` + name + `"`
	case Invokevirtual, Invokespecial, Invokeinterface:
		if _, name, _ := pool.Member(in.PoolIndex()); name != "<init>" {
			return `Cannot invoke "` + methodText(pool, in) + `"`
		}
	}
	return ""
}

func methodText(pool Pool, in Instruction) string {
	class, name, descriptor := pool.Member(in.PoolIndex())
	var params []string
	for p := range classfile.Params(descriptor) {
		text := classfile.SourceType(p)
		// The JDK's messages shorten every parameter that merely starts this way.
		if strings.HasPrefix(text, "java.lang.Object") || strings.HasPrefix(text, "java.lang.String") {
			text = strings.TrimPrefix(text, "java.lang.")
		}
		params = append(params, text)
	}
	return classText(class) + "." + name + "(" + strings.Join(params, ", ") + ")"
}

func classText(class string) string {
	if class == "java/lang/Object" || class == "java/lang/String" {
		return strings.TrimPrefix(class, "java/lang/")
	}
	return classfile.BinaryName(class)
}

// A describer turns stack slots back into the expressions that produced them.
type describer struct {
	Method
	locals   []classfile.Local
	solution *Solution[sources]
}

// source returns the instruction that pushed the slot lying depth below the top before bci.
func (d describer) source(bci, depth int) (in Instruction, written uint64, ok bool) {
	var s sources
	if !d.solution.Before(bci, &s) || s.stack[len(s.stack)-1-depth] == manySources {
		return in, 0, false
	}
	return Decode(d.Code.Bytes, int(s.stack[len(s.stack)-1-depth])), s.written, true
}

// describe returns the expression in a stack slot, or "" if it is not a simple one.
func (d describer) describe(bci, depth, detail int) string {
	in, written, ok := d.source(bci, depth)
	if !ok || detail <= 0 {
		return ""
	}
	switch in.Op {
	case Iload, Aload:
		unwritten := in.Operand < 64 && written&(1<<in.Operand) == 0
		return d.localName(in, unwritten)
	case AconstNull:
		return "null"
	case Sipush:
		return strconv.Itoa(in.Operand)
	case Iaload, Aaload:
		array := cmp.Or(d.describe(in.BCI, 1, detail-1), "<array>")
		index := cmp.Or(d.describe(in.BCI, 0, detail), "...")
		return array + "[" + index + "]"
	case Getstatic:
		class, name, _ := d.Pool.Member(in.PoolIndex())
		return classText(class) + "." + name
	case Getfield:
		_, name, _ := d.Pool.Member(in.PoolIndex())
		if object := d.describe(in.BCI, 0, detail-1); object != "" {
			return object + "." + name
		}
		return name
	case Invokevirtual, Invokespecial, Invokestatic, Invokeinterface:
		return methodText(d.Pool, in)
	}
	return ""
}

func (d describer) localName(load Instruction, unwritten bool) string {
	for _, l := range d.locals {
		if l.Slot == load.Operand && l.Start <= load.BCI && load.BCI <= l.End {
			return l.Name
		}
	}
	if unwritten {
		slot, number := 0, 0
		if !d.Static {
			if load.Operand == 0 {
				return "this"
			}
			slot++
		}
		for p := range classfile.Params(d.Descriptor) {
			slot, number = slot+classfile.Slots(p), number+1
			if load.Operand < slot {
				return "<parameter" + strconv.Itoa(number) + ">"
			}
		}
	}
	return "<local" + strconv.Itoa(load.Operand) + ">"
}

// manySources stands for a slot that no single instruction pushed.
const manySources = -1

// sources records, for each stack slot, the bci that pushed it.
type sources struct {
	stack   []int32
	written uint64 // which of the first 64 locals have been stored to
	after   int    // the instruction that ran last
}

type sourceProblem struct{ Method }

func (sourceProblem) Copy(dst, src *sources) {
	*dst = sources{append(dst.stack[:0], src.stack...), src.written, src.after}
}

func (p sourceProblem) Step(s *sources, in Instruction) error {
	popped, push := in.StackEffect(p.Pool)
	if err := checkDepth(p.Code, in, len(s.stack), popped, push); err != nil {
		return err
	}
	s.after = in.BCI
	switch {
	case in.Op.Shuffles():
		s.stack = Shuffle(in.Op, s.stack)
	case in.Op != Checkcast:
		s.stack = s.stack[:len(s.stack)-popped]
		for range Slots(push) {
			s.stack = append(s.stack, int32(in.BCI))
		}
	}
	if in.Op.WritesLocal() && in.Op != Iinc {
		s.written |= (1<<in.Op.LocalSlots() - 1) << in.Operand
	}
	return nil
}

func (sourceProblem) Catch(s *sources, _ Catch) error {
	s.stack = append(s.stack[:0], manySources)
	return nil
}

func (sourceProblem) Merge(entry, from *sources, b *Block) (changed bool, err error) {
	if len(entry.stack) != len(from.stack) {
		return false, &Error{b.Start, "Inconsistent stack height"}
	}
	for i, source := range from.stack {
		if entry.stack[i] != source && entry.stack[i] != manySources {
			entry.stack[i], changed = manySources, true
		}
	}
	// A parameter keeps its name up to the first store to it, even in a loop.
	if from.after < b.Start && from.written&^entry.written != 0 {
		entry.written, changed = entry.written|from.written, true
	}
	return changed, nil
}
