package bind

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A writer writes Go source, which gofmt then lays out.
type writer struct {
	typeMapper
	body  bytes.Buffer
	types []string // all that it has written, which say what to import
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(&w.body, format+"\n", args...) }

func writePackage(classes *classPath, chosen choice, request Request) []byte {
	w := &writer{typeMapper: typeMapper{classes, chosen}}
	plans := planPackage(chosen, request.LongNames)
	w.writeClasses(plans)
	for _, p := range plans {
		if isEnum(p.file) {
			w.writeEnumType(p)
		} else {
			w.writeObjectType(p)
		}
		w.writeConstants(p)
		w.writeHandle(p)
	}
	return fmt.Appendf(nil, "%s\npackage %s\n\nimport (\n%s\n\n%q\n)\n%s",
		header, request.Package, strings.Join(w.imports(), "\n"), "github.com/moka/moka/vm", &w.body)
}

func (w *writer) imports() []string {
	paths := []string{`"context"`}
	for _, known := range []string{"io", "math/big", "time"} {
		if slices.ContainsFunc(w.types, func(t string) bool { return strings.Contains(t, path.Base(known)+".") }) {
			paths = append(paths, strconv.Quote(known))
		}
	}
	return paths
}

func (w *writer) writeClasses(plans []*plan) {
	w.line("\n// Classes has the constructors and static members of the bound classes, in one VM.")
	w.line("type Classes struct {")
	for _, p := range plans {
		w.line("%s *%s", p.goName, p.handleName())
	}
	w.line("}")
	w.line("\n// Bind returns the classes of a VM. Each is loaded when it is first used. Any goroutine may use them.")
	w.line("func Bind(m *vm.VM) *Classes {\nreturn &Classes{")
	for _, p := range plans {
		w.line("%s: &%s{vm: m},", p.goName, p.handleName())
	}
	w.line("}\n}")
}

func (w *writer) writeEnumType(p *plan) {
	w.line("\n// %s is the name of a constant of the enum %s.", p.goName, commentText(p.javaName()))
	w.line("type %s string", p.goName)
}

func (w *writer) writeObjectType(p *plan) {
	w.line("\n// %s is an instance of %s. A nil pointer is null.", p.goName, commentText(p.javaName()))
	w.line("type %s vm.Object", p.goName)
	w.line("\n// Object returns o as package vm has it.")
	w.line("func (o *%s) Object() *vm.Object { return (*vm.Object)(o) }", p.goName)
	w.line("\n// String returns the result of toString, or says why there is none.")
	w.line("func (o *%s) String() string { return o.Object().String() }", p.goName)
	for _, super := range p.upcasts {
		w.line("\n// As%s returns o as its supertype.", super.goName)
		w.line("func (o *%s) As%s() *%[2]s { return (*%[2]s)(o) }", p.goName, super.goName)
	}
	w.writeMethods(p, p.onObject, false)
}

func (w *writer) writeMethods(p *plan, accessors []accessor, isOnHandle bool) {
	for _, a := range accessors {
		if !a.isLeftOut {
			w.writeMethod(w.methodFor(p, a, isOnHandle))
		}
	}
}

func (w *writer) writeConstants(p *plan) {
	constants := slices.DeleteFunc(slices.Clone(p.constants), func(k constant) bool { return k.isLeftOut })
	if len(constants) == 0 {
		return
	}
	w.line("\n// The constants of %s.\nconst (", commentText(p.javaName()))
	for _, k := range constants {
		w.line("%s %s = %s", k.name.granted, k.goType, k.literal)
	}
	w.line(")")
}

func (w *writer) writeHandle(p *plan) {
	w.line("\n// %s is the class %s in one VM.", p.handleName(), commentText(p.javaName()))
	w.line("type %s struct{ vm *vm.VM }", p.handleName())
	if isEnum(p.file) {
		w.line("\n// Object returns the Java object of a constant.")
		w.line("func (c *%s) Object(ctx context.Context, value %s) (*vm.Object, error) {", p.handleName(), p.goName)
		w.line("return vm.GetStatic[*vm.Object](ctx, c.vm, %q, string(value))\n}", p.javaName())
	} else {
		w.line("\n// Cast returns an object as its Go type, or nil if it is not an instance of the class.")
		w.line("func (c *%s) Cast(ctx context.Context, o *vm.Object) (*%s, error) {", p.handleName(), p.goName)
		w.line("if is, err := o.InstanceOf(ctx, %q); !is {\nreturn nil, err\n}", p.javaName())
		w.line("return (*%s)(o), nil\n}", p.goName)
	}
	if abstract := functionalMethod(p.supers); abstract != nil {
		fn := w.functionType(abstract)
		w.types = append(w.types, fn)
		w.line("\n// FromFunc returns an instance whose method %s calls fn.", commentText(abstract.sourceName()))
		w.line("func (c *%s) FromFunc(ctx context.Context, fn %s) (*%s, error) {", p.handleName(), fn, p.goName)
		w.line("o, err := c.vm.Implement(ctx, %q, map[string]any{%q: fn})", p.javaName(), abstract.exactName())
		w.line("return (*%s)(o), err\n}", p.goName)
	}
	w.writeMethods(p, p.onHandle, true)
}
