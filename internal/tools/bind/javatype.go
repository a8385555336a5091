package bind

import (
	"maps"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
)

// A javaType is a primitive type, an array or a class with its type arguments. It has no type variables.
type javaType struct {
	primitive byte // the descriptor's letter, or 0
	element   *javaType
	class     string
	args      []javaType

	isLowerBound bool // it stands for "? super" itself
	// isErased says that it has replaced a type variable, so that package vm knows neither it nor its parts.
	isErased bool
}

func (t javaType) isVoid() bool { return t.primitive == 'V' }

func (t javaType) descriptor() string {
	switch {
	case t.primitive != 0:
		return string(t.primitive)
	case t.element != nil:
		return "[" + t.element.descriptor()
	}
	return "L" + t.class + ";"
}

// argument returns Object if t is a raw type.
func (t javaType) argument(i int) javaType {
	if i < len(t.args) {
		return t.args[i]
	}
	return javaType{class: binding.Object}
}

// A scope says what type variables stand for.
type scope map[string]javaType

func typeOfDescriptor(descriptor string) javaType {
	switch descriptor[0] {
	case '[':
		return javaType{element: new(typeOfDescriptor(descriptor[1:]))}
	case 'L':
		return javaType{class: classfile.ClassOf(descriptor)}
	}
	return javaType{primitive: descriptor[0]}
}

// with returns a scope that also has params. Each stands for its argument, or failing that for its first bound.
func (outer scope) with(params []classfile.TypeParameter, args []javaType) scope {
	inner := scope{}
	maps.Copy(inner, outer)
	for i, param := range params {
		bound := inner.resolve(param.Bound)
		bound.args = nil // they may mention variables that are yet to come
		if i < len(args) && args[i].class != binding.Object {
			bound = args[i]
		}
		inner[param.Name] = bound
	}
	return inner
}

// resolve puts in what the variables stand for. One that is unknown, and a lone wildcard, are Object.
func (variables scope) resolve(s classfile.TypeSignature) javaType {
	t := javaType{class: binding.Object}
	switch {
	case s.Primitive != 0:
		t = javaType{primitive: s.Primitive}
	case s.Element != nil:
		t = javaType{element: new(variables.resolve(*s.Element))}
	case s.Variable != "":
		if known, ok := variables[s.Variable]; ok {
			t = known
		}
		t.isErased = true
	case s.Class != "":
		t.class = s.Class
		for _, arg := range s.Args {
			resolved := variables.resolve(arg)
			resolved.isLowerBound = arg.Wildcard == '-'
			t.args = append(t.args, resolved)
		}
	}
	return t
}

// classSignature returns a class's type variables, given its arguments, and the arguments of its direct supertypes.
// Like the functions below, and like the VM, it ignores a signature that is malformed.
func classSignature(file *classfile.File, args []javaType) (scope, map[string][]javaType) {
	signature, _ := classfile.ParseClassSignature(file.Attributes.Signature())
	variables := scope{}.with(signature.TypeParams, args)
	superArgs := map[string][]javaType{}
	for _, super := range signature.Supertypes {
		superArgs[super.Class] = variables.resolve(super).args
	}
	return variables, superArgs
}

func methodTypes(m *classfile.Member, variables scope) (params []javaType, result javaType) {
	for descriptor := range classfile.Params(m.Descriptor()) {
		params = append(params, typeOfDescriptor(descriptor))
	}
	result = typeOfDescriptor(classfile.Result(m.Descriptor()))

	signature, ok := classfile.ParseMethodSignature(m.Attributes().Signature())
	if !ok || len(signature.Params) != len(params) { // an inner class's constructor leaves some out
		return params, result
	}
	variables = variables.with(signature.TypeParams, nil)
	for i := range params {
		params[i] = refine(params[i], variables.resolve(signature.Params[i]))
	}
	return params, refine(result, variables.resolve(signature.Result))
}

func fieldType(f *classfile.Member, variables scope) javaType {
	declared := typeOfDescriptor(f.Descriptor())
	if signature, ok := classfile.ParseFieldSignature(f.Attributes().Signature()); ok {
		return refine(declared, variables.resolve(signature))
	}
	return declared
}

// refine returns the type from a signature, unless that says less than the descriptor.
func refine(declared, generic javaType) javaType {
	saysNoMore := generic.class == binding.Object || generic.class == declared.class && generic.args == nil
	if declared.primitive != 0 || generic.primitive != 0 || saysNoMore && generic.element == nil {
		return declared
	}
	return generic
}
