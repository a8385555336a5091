package bind

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/moka/moka/classfile"
)

// A method is an accessor with its Go types.
type method struct {
	accessor
	class      *boundClass
	isOnHandle bool
	names      []string
	types      []string
	resultType string // empty for none
}

func (w *writer) methodFor(p *plan, a accessor, isOnHandle bool) method {
	typeOf := func(t javaType, at position) string {
		goType := w.goType(t, at)
		if a.isNullable {
			goType = nullable(goType, t, at)
		}
		w.types = append(w.types, goType)
		return goType
	}
	m := method{accessor: a, class: p.boundClass, isOnHandle: isOnHandle}
	switch {
	case a.isSetter:
		m.names, m.types = []string{"to"}, []string{typeOf(a.result, towardJava)}
		return m
	case a.isConstructor():
		m.resultType = "*" + p.goName
	case !a.result.isVoid():
		m.resultType = typeOf(a.result, towardGo)
	}
	if !a.isField {
		m.names = parameterNames(a.declaredNames())
	}
	for _, t := range a.params {
		m.types = append(m.types, typeOf(t, towardJava))
	}
	return m
}

// arguments returns the arguments of the call, and whether all are primitives or objects, which vm.Invoke takes.
func (w *writer) arguments(m method) (args []string, areExact bool) {
	args, areExact = slices.Clone(m.names), !m.isField
	for i, t := range m.params {
		if bound := w.chosen[t.class]; bound != nil && !isEnum(bound.file) && m.types[i] == "*"+bound.goName {
			args[i] += ".Object()" // which package vm knows without reflection
		} else if t.primitive == 0 && m.types[i] != opaque {
			areExact = false
		}
	}
	return args, areExact
}

// isOnEnumConstant reports whether the receiver comes as a parameter, since a name does not say which VM it is in.
func (m method) isOnEnumConstant() bool { return m.isOnHandle && !m.isStatic() && !m.isConstructor() }

func (m method) resultOrVoid() string { return cmp.Or(m.resultType, "vm.Void") }

func list(first string, rest ...string) string {
	return strings.Join(append([]string{first}, rest...), ", ")
}

func (m method) comment() string {
	holder := displayName(m.holder.Name())
	switch {
	case m.isSetter:
		return fmt.Sprintf("sets the field %s.%s", holder, m.sourceName())
	case m.isField:
		return fmt.Sprintf("returns the field %s.%s", holder, m.sourceName())
	case m.isConstructor():
		return "calls new " + holder + strings.TrimPrefix(m.exactName(), constructorName)
	}
	return fmt.Sprintf("calls %s.%s", holder, m.exactName())
}

func (m method) signature() string {
	var params []string
	if m.isOnEnumConstant() {
		params = append(params, "value "+m.class.goName)
	}
	for i, t := range m.types {
		element, isSlice := strings.CutPrefix(t, "[]")
		if isSlice && !m.isField && m.Access.Has(classfile.Varargs) && i == len(m.types)-1 {
			t = "..." + element
		}
		params = append(params, m.names[i]+" "+t)
	}
	receiver, results := "o *"+m.class.goName, "error"
	if m.isOnHandle {
		receiver = "c *" + m.class.handleName()
	}
	if m.resultType != "" {
		results = "(" + m.resultType + ", error)"
	}
	return fmt.Sprintf("func (%s) %s(%s) %s", receiver, m.name.granted, list("ctx context.Context", params...), results)
}

func (w *writer) writeMethod(m method) {
	w.line("\n// %s %s.", m.name.granted, commentText(m.comment()))
	if _, isDeprecated := m.Attributes().Find("Deprecated"); isDeprecated {
		w.line("//\n// Deprecated: Java marks it so.")
	}
	w.line("%s {", m.signature())
	define := ":="
	if m.isOnEnumConstant() {
		w.line("o, err := c.Object(ctx, value)")
		w.writeFailure(m)
		w.line("defer o.Release()")
		define = "="
	}
	if m.resultType != "" || m.isSetter {
		w.line("return %s\n}", w.call(m))
	} else {
		w.line("_, err %s %s\nreturn err\n}", define, w.call(m))
	}
}

func (w *writer) writeFailure(m method) {
	if m.resultType == "" {
		w.line("if err != nil {\nreturn err\n}")
	} else {
		w.line("if err != nil {\nvar zero %s\nreturn zero, err\n}", m.resultType)
	}
}

// call returns the expression that does the work.
func (w *writer) call(m method) string {
	function := "Call"
	values, areExact := w.arguments(m)
	switch {
	case m.isField:
		function = "Get"
	case areExact:
		function = "Invoke"
		for i, value := range values {
			kind := cmp.Or(classfile.PrimitiveName(m.params[i].primitive), "object")
			values[i] = fmt.Sprintf("vm.%sArg(%s)", capitalized(kind), value)
		}
	}
	args := list(fmt.Sprintf("%q", m.exactName()), values...)
	object, class := "o.Object()", fmt.Sprintf("%q", m.class.javaName())
	if m.isOnEnumConstant() {
		object = "o"
	}
	switch {
	case m.isSetter && m.isStatic():
		return fmt.Sprintf("c.vm.SetStatic(ctx, %s, %s)", class, args)
	case m.isSetter:
		return fmt.Sprintf("%s.Set(ctx, %s)", object, args)
	}
	if m.isStatic() || m.isConstructor() {
		return fmt.Sprintf("vm.%sStatic[%s](ctx, c.vm, %s, %s)", function, m.resultOrVoid(), class, args)
	}
	return fmt.Sprintf("vm.%s[%s](ctx, %s, %s)", function, m.resultOrVoid(), object, args)
}
