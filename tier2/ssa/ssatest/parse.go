// Package ssatest reads the text form of package ssa, so that a test of a pass is a few lines of text.
//
// Values and blocks may have any name, and be used before they are defined. Text after // is a comment.
// The first block is the entry. "class B A" makes A the superclass of B, and other classes extend Object.
// A field is trusted if its name starts with "final". An access that names no proof gets one just above it.
//
//	entry:
//	  n = Param int
//	  goto loop
//	loop: from entry body
//	  i = Phi int 0 next
//	  s = State i n at=Main.run@2
//	  Poll state=s
//	  more = Cmp int i n cond=lt
//	  if more body done odds=0.9
package ssatest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/tier2/ssa"
)

// Parse returns the graph of text, unchecked.
func Parse(t testing.TB, text string) *ssa.Func {
	t.Helper()
	p := parser{
		t:       t,
		f:       new(ssa.Func),
		values:  map[string]*ssa.Value{},
		blocks:  map[string]*ssa.Block{},
		preds:   map[*ssa.Block][]string{},
		classes: classes{map[string]*class.Class{}, map[string]*class.Field{}, map[string]*class.Method{}},
	}
	p.f.Reset(t.Name(), &p.classes)
	for line := range strings.Lines(text) {
		p.text, _, _ = strings.Cut(line, "//")
		if words := strings.Fields(p.text); len(words) > 0 {
			p.line(words)
		}
	}
	for b, names := range p.preds {
		slices.SortFunc(b.Preds, func(x, y *ssa.Block) int {
			place := func(pred *ssa.Block) int {
				return slices.IndexFunc(names, func(name string) bool { return p.blocks[name] == pred })
			}
			return place(x) - place(y)
		})
	}
	for name, v := range p.values {
		if v.Block == nil {
			t.Fatalf("%s is never defined", name)
		}
	}
	p.f.ProtectNew()
	return p.f
}

// DropProofs takes the proofs out of f, for a test that is about something else. f can then only be printed.
func DropProofs(f *ssa.Func) {
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ssa.Value) bool {
			v.Proof = nil
			return v.Op == ssa.OpProof
		})
	}
}

// Print returns the text of f with its values and blocks numbered in order. f is of no further use.
func Print(f *ssa.Func) string {
	next := ssa.ID(0)
	for i, b := range f.Blocks {
		b.ID = ssa.ID(i)
		for v := range b.All {
			if !v.Op.IsConstant() && (v.Type != ssa.Void || v.Op.IsAnnotation()) {
				v.ID = next
				next++
			}
		}
	}
	return f.String()
}

type parser struct {
	classes
	t       testing.TB
	text    string
	f       *ssa.Func
	current *ssa.Block
	values  map[string]*ssa.Value
	blocks  map[string]*ssa.Block
	preds   map[*ssa.Block][]string
}

func (p *parser) fail(word string) {
	p.t.Fatalf("cannot read %q in: %s", word, p.text)
}

func (p *parser) line(words []string) {
	switch first := words[0]; {
	case first == "class":
		p.class(words[1]).Super = p.class(words[2])
	case strings.HasSuffix(first, ":"):
		p.current = p.block(strings.TrimSuffix(first, ":"))
		p.current.Exit()
		if len(words) > 2 {
			p.preds[p.current] = words[2:]
		}
	case first == "goto":
		p.current.Goto(p.block(words[1]))
	case first == "try":
		p.current.Try(p.block(words[1]), p.block(words[2]), 0)
	case first == "if":
		odds := 0.5
		if len(words) > 4 {
			odds = p.float(strings.TrimPrefix(words[4], "odds="))
		}
		p.current.If(p.value(words[1]), p.block(words[2]), p.block(words[3]), float32(odds))
	case first == "switch":
		p.switchEnding(words[1:])
	case len(words) > 2 && words[1] == "=":
		p.define(p.value(first), words[2:])
	default:
		p.define(p.f.NewValue(ssa.OpInvalid, ssa.Void), words)
	}
}

func (p *parser) switchEnding(words []string) {
	b := p.current
	b.Kind, b.Control = ssa.BlockSwitch, p.value(words[0])
	for _, word := range words[1:] {
		if key, target, isCase := strings.Cut(word, "="); isCase {
			b.Cases = append(b.Cases, ssa.Case{Key: int32(p.integer(key)), Succ: int32(slices.Index(b.Succs, p.block(target)))})
		} else {
			b.AddEdge(p.block(word), 0)
		}
	}
	for i := range b.Odds {
		b.Odds[i] = 1 / float32(len(b.Odds))
	}
}

func (p *parser) block(name string) *ssa.Block {
	if len(p.blocks) == 0 {
		p.blocks[name] = p.f.Entry
	} else if p.blocks[name] == nil {
		p.blocks[name] = p.f.NewBlock()
	}
	return p.blocks[name]
}

func (p *parser) integer(word string) int64 {
	n, err := strconv.ParseInt(word, 0, 64)
	if err != nil {
		p.fail(word)
	}
	return n
}

func (p *parser) float(word string) float64 {
	n, err := strconv.ParseFloat(strings.TrimPrefix(word, "+"), 64)
	if err != nil {
		p.fail(word)
	}
	return n
}

func (p *parser) value(word string) *ssa.Value {
	switch kind, rest, _ := strings.Cut(word, ":"); {
	case word == "_":
		return p.f.Dead()
	case word == "null":
		return p.f.Null()
	case kind == "class":
		return p.f.ClassConst(p.class(rest))
	case kind == "method":
		return p.f.MethodConst(p.method(rest))
	case kind == "object":
		cell, name, _ := strings.Cut(rest, ":")
		return p.f.ObjectConst(jit.Constant(p.integer(cell)), p.class(name))
	case strings.ContainsAny(word[:1], "+-0123456789"):
		return p.number(word)
	}
	if p.values[word] == nil {
		p.values[word] = p.f.NewValue(ssa.OpInvalid, ssa.Void)
	}
	return p.values[word]
}

func (p *parser) number(word string) *ssa.Value {
	switch digits := word[:len(word)-1]; word[len(digits)] {
	case 'L':
		return p.f.Long(p.integer(digits))
	case 'F':
		return p.f.Float(float32(p.float(digits)))
	case 'D':
		return p.f.Double(p.float(digits))
	}
	return p.f.Const(ssa.Int, p.integer(word))
}

type enum interface {
	~uint8
	fmt.Stringer
}

// named finds the member of an enumeration, from zero up to last, that prints as word.
func named[T enum](word string, last T) (T, bool) {
	for i := range int(last) + 1 {
		if T(i).String() == word {
			return T(i), true
		}
	}
	return 0, false
}

func member[T enum](p *parser, word string, last T) T {
	m, ok := named(word, last)
	if !ok {
		p.fail(word)
	}
	return m
}

func (p *parser) define(v *ssa.Value, words []string) {
	v.Op = member(p, words[0], ssa.NumOps-1)
	for _, word := range words[1:] {
		if key, text, isField := strings.Cut(word, "="); isField {
			p.setField(v, key, text)
		} else if t, isType := named(word, ssa.NumTypes-1); isType {
			v.Type = t
		} else {
			v.Args = append(v.Args, p.value(word))
		}
	}
	if v.Op == ssa.OpState && v.Frame == nil {
		p.setField(v, "at", "T.m@0")
	}
	if v.IsAllocation() && v.Class != nil {
		v.Facts = ssa.Facts{Class: v.Class, Exact: true, NonNull: true}
	}
	v.Block = p.current
	if v.Op == ssa.OpPhi {
		p.current.Phis = append(p.current.Phis, v)
	} else {
		p.current.Append(v)
	}
}

func (p *parser) setField(v *ssa.Value, key, text string) {
	switch key {
	case "cond":
		v.Cond = member(p, text, 2*ssa.Unsigned-1)
	case "field":
		v.Field = p.f.Field(p.field(text, v.Op == ssa.OpLoadStatic || v.Op == ssa.OpStoreStatic))
		v.Field.Trusted = strings.HasPrefix(v.Field.Name, "final")
		if v.Op != ssa.OpBox {
			v.Aux, v.Kind, v.Alias = int64(v.Field.Offset), v.Field.Kind, v.Field.Alias
		}
	case "kind":
		v.Kind = layout.KindOf(text)
		if !v.Op.IsRawAccess() && (v.Op.IsLoad() || v.Op.IsStore()) {
			v.Alias = ssa.Elements(v.Kind)
		}
	case "aux":
		v.Aux = p.integer(text)
	case "op":
		v.Aux = int64(member(p, text, ssa.NumOps-1))
	case "alias":
		v.Alias = ssa.Alias(p.integer(text))
	case "class":
		v.Class = p.class(text)
	case "method":
		v.Method = p.method(text)
	case "dispatch":
		v.Dispatch = member(p, text, ssa.Linked)
	case "order":
		v.Order = member(p, text, ssa.Volatile)
	case "flags":
		v.Flags = member(p, text, ^ssa.Flags(0))
	case "facts":
		parts := strings.Split(text, ",")
		v.Facts = ssa.Facts{Exact: slices.Contains(parts, "exact"), NonNull: slices.Contains(parts, "nonnull")}
		if _, kind, isArray := strings.Cut(text, "elements:"); isArray {
			v.Facts.Elements = layout.KindOf(kind)
		}
		if parts[0] != "?" {
			v.Facts.Class = p.class(parts[0])
		}
	case "trap":
		v.Trap.Reason = member(p, text, jit.NumReasons-1)
	case "slot":
		offset, kind, _ := strings.Cut(text, ":")
		v.Slots = append(v.Slots, ssa.Slot{Offset: uint32(p.integer(offset)), Kind: layout.KindOf(kind)})
	case "at":
		method, bci, _ := strings.Cut(text, "@")
		v.Frame = &ssa.Frame{Method: p.method(method), BCI: int32(p.integer(bci)), Locals: int32(len(v.Args))}
	case "stack":
		v.Frame.Stack = int32(p.integer(text))
		v.Frame.Locals -= v.Frame.Stack
	case "locks":
		v.Frame.Locals -= int32(p.integer(text))
	case "resume":
		v.Frame.Resume = jit.Resume(p.integer(text))
	case "state":
		v.State = p.value(text)
	case "proof":
		v.Proof = p.value(text)
	default:
		p.fail(key)
	}
}
