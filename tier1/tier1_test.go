package tier1

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/compile/disasm"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/testing/javatest"
)

// These tests compile the JDK's methods and run none. The Java programs of cmd/moka run them.

// library is a class.Context and a jit.View for classes that are loaded and linked, and count as initialised.
type library struct {
	jit.View // tier 1 asks nothing else
	classes  *class.Registry
	profiles profile.Store
}

func (*library) LoadClass(*class.Loader, string) (*class.Class, error) {
	return nil, class.ErrUnresolved
}
func (*library) RunInitializer(*class.Class) error                                 { return nil }
func (*library) Await(f func())                                                    { f() }
func (*library) Linking(*class.Class)                                              {}
func (*library) SetConstantFields(*class.Class)                                    {}
func (*library) InitializationFailed(_ *class.Class, err error) (now, cause error) { return err, nil }

func (l *library) Link(m *class.Method, bci int) (jit.Link, bool) {
	in := bytecode.Decode(m.Code().Bytes, bci)
	if in.Op == bytecode.Ldc || in.Op == bytecode.Ldc2W || in.Op == bytecode.Invokedynamic {
		return jit.Link{}, false
	}
	t, err := m.Target(nil, in)
	generic := t.Method != nil && class.PolymorphicKind(t.Method.Class.Name, t.Method.Name) == class.Generic
	linked := err == nil && !generic
	return jit.Link{Class: t.Class, Field: t.Field, Method: t.Method}, linked
}

func (l *library) FindClass(_ *class.Class, name string) *class.Class {
	c, _ := l.classes.Boot.Load(l, name)
	return c
}

func (l *library) Select(receiver *class.Class, m *class.Method) *class.Method {
	target, _ := receiver.Select(m)
	return target
}

func (l *library) Counters(m *class.Method) layout.Offset {
	l.profiles.Start(m)
	return m.Block().Profile
}

func (l *library) CounterOffset(m *class.Method, bci int) layout.Offset {
	return l.profiles.CounterOffset(m, bci)
}

func (*library) ClassAt(*class.Method, uint16) *class.Class                 { return nil }
func (*library) UniqueTarget(*class.Class, *class.Method) *class.Method     { return nil }
func (*library) FieldValue(jit.Constant, *class.Field) (layout.Value, bool) { return 0, false }
func (*library) KnownFields() layout.KnownFields                            { return layout.KnownFields{} }
func (*library) ReportMasks() (uint32, uint32)                              { return 1023, 8191 }
func (*library) Directives(*class.Method) flags.Directives                  { return flags.Directives{} }

// load links the classes whose names have one of the prefixes, and returns their methods that have code.
func load(t testing.TB, prefixes ...string) (*library, []*class.Method) {
	h, err := heap.New(64 << 20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close() })
	image := javatest.Image(t)
	l := &library{classes: class.NewRegistry(h, image, flags.Default(), nil), profiles: profile.Store{Mem: h.Mem}}
	if err := l.classes.Bootstrap(); err != nil {
		t.Fatal(err)
	}
	var methods []*class.Method
	for _, name := range image.Classes() {
		if !slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(name, p) }) {
			continue
		}
		c := l.FindClass(nil, name)
		if err := c.Link(l); err != nil {
			t.Fatal(err)
		}
		for i := range c.Methods {
			if m := &c.Methods[i]; m.Code() != nil {
				methods = append(methods, m)
			}
		}
	}
	return l, methods
}

func (l *library) task(m *class.Method, level int, options *flags.Options) *jit.Task {
	return &jit.Task{Method: m, Level: level, OSR: jit.NoOSR, Target: jit.Target{AVX: 2}, Options: options, View: l}
}

var samplePackages = []string{
	"java/lang/String", "java/lang/invoke/Invokers", "java/math/", "java/util/regex/",
	"java/util/concurrent/Concurrent",
}

// checkSite compares a site with the interpreter's maps, which are found by another analysis.
func checkSite(site *jit.Site) error {
	for _, scope := range site.Scopes {
		maps, err := scope.Method.RefMaps()
		if err != nil {
			return err
		}
		want, _ := maps.At(scope.BCI)
		for i, at := range slices.Concat(scope.Locals, scope.Stack) {
			movable := at.Kind == layout.Reference && (at.Where == jit.InRegister || at.Where == jit.InFrame)
			if movable && !slices.Contains(site.Refs, at) {
				return fmt.Errorf("the collector is not told of slot %d of %v", i, scope.Method)
			}
		}
		if len(scope.Locals) < scope.Method.Code().MaxLocals || site.Resume == jit.Rethrow {
			continue // only an exception comes back here
		}
		live := maps.Liveness.NewSet()
		maps.Liveness.Before(scope.BCI, live)
		for i := want.Locals.Next(0); i >= 0; i = want.Locals.Next(i + 1) {
			dropped := scope.Locals[i].Where == jit.Dead && !live.Has(i)
			if scope.Locals[i].Kind != layout.Reference && !dropped {
				return fmt.Errorf("local %d of %v at %d is no reference", i, scope.Method, scope.BCI)
			}
		}
		for i, at := range scope.Stack {
			if i >= len(want.Stack) || want.Stack[i] != (at.Kind == layout.Reference) {
				return fmt.Errorf("operand %d of %v at %d is %v", i, scope.Method, scope.BCI, at)
			}
		}
	}
	return nil
}

func TestSitesAgreeWithTheInterpreter(t *testing.T) {
	l, methods := load(t, samplePackages...)
	options := flags.Default()
	options.DeoptimizeALot = true // so that every site has its values
	var c Compiler
	sites := 0
	for i, m := range methods {
		task := l.task(m, 1+i%3, options)
		task.Target.Arch = jit.Arch(i % 2)
		entries := []int{jit.NoOSR}
		maps, _ := m.RefMaps()
		for _, b := range maps.Graph.Order {
			if frame, _ := maps.At(b.Start); b.LoopHeader && len(frame.Stack) == 0 {
				entries = append(entries, b.Start)
			}
		}
		for _, task.OSR = range entries {
			code, err := c.Compile(task)
			if err != nil {
				t.Fatalf("%v at %d: %v", m, task.OSR, err)
			}
			for site := range code.Maps.All {
				sites++
				if checkSite(site.Decode()) != nil {
					t.Fatalf("%v%s at %d: %v", m, m.Descriptor, task.OSR, checkSite(site.Decode()))
				}
			}
		}
	}
	if sites < 10_000 {
		t.Errorf("only %d sites were checked", sites)
	}
}

func TestInliningLog(t *testing.T) {
	l, _ := load(t, "java/lang/String")
	task := l.task(l.classes.String.Method("charAt", "(I)C"), 1, flags.Default())
	task.TraceInlining = true
	code, err := new(Compiler).Compile(task)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range code.Inlining {
		got = append(got, fmt.Sprint(s.Depth, " ", s.Callee.Name, " ", s.Inlined, " ", s.Reason))
	}
	for _, want := range []string{
		"0 isLatin1 true inline",
		"1 checkIndex true inline",
		"3 checkIndex false not inlineable",
		"1 getChar true intrinsic",
	} {
		if !slices.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}

func TestSimpleLoopStaysInRegisters(t *testing.T) {
	l, _ := load(t, "java/util/Arrays")
	fill := l.FindClass(nil, "java/util/Arrays").Method("fill", "([JJ)V")
	code, err := new(Compiler).Compile(l.task(fill, 1, flags.Default()))
	if err != nil {
		t.Fatal(err)
	}
	body, _, _ := strings.Cut(disasm.Listing(jit.AMD64, code), "ret")
	if strings.Contains(body, "[rsp") || strings.Count(body, "test ") != 1 {
		t.Errorf("want no use of the frame and one null check:\n%s", body)
	}
}

func BenchmarkCompile(b *testing.B) {
	l, methods := load(b, samplePackages...)
	options, bytes := flags.Default(), 0
	for _, m := range methods {
		bytes += len(m.Code().Bytes)
	}
	for _, level := range []int{1, levelProfiled} {
		b.Run(fmt.Sprint("level", level), func(b *testing.B) {
			var c Compiler
			b.SetBytes(int64(bytes))
			b.ReportAllocs()
			for b.Loop() {
				for _, m := range methods {
					if _, err := c.Compile(l.task(m, level, options)); err != nil {
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(methods)), "ns/method")
		})
	}
}
