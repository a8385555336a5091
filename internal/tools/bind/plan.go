package bind

import "github.com/moka/moka/classfile"

// An accessor is a Go method that stands for a member.
type accessor struct {
	*member
	name     *claim
	isSetter bool
}

// A constant is a Go constant that stands for a field.
type constant struct {
	*member
	name            *claim
	goType, literal string
}

// A plan has the named declarations of a bound class.
type plan struct {
	*boundClass
	constants []constant
	onHandle  []accessor // constructors and static members, and all those of an enum
	onObject  []accessor
	upcasts   []*boundClass
}

func planPackage(chosen choice, longNames bool) (plans []*plan) {
	global := namespace{"Bind": true, "Classes": true}
	var claims []*claim
	for _, c := range chosen.sorted() {
		p := planClass(c, chosen, longNames)
		plans = append(plans, p)
		global[c.goName], global[c.handleName()] = true, true
		for _, k := range p.constants {
			claims = append(claims, k.name)
		}
	}
	global.grant(claims)
	return plans
}

func planClass(c *boundClass, chosen choice, longNames bool) *plan {
	p := &plan{boundClass: c}
	var onHandle, onObject []*member
	for _, m := range c.members {
		goType, literal, isConstant := c.constantOf(m)
		switch {
		case isConstant:
			p.constants = append(p.constants, constant{m, fieldClaim(c.goName, m), goType, literal})
		case m.isStatic() || m.isConstructor() || isEnum(c.file):
			onHandle = append(onHandle, m)
		default:
			onObject = append(onObject, m)
		}
	}
	objectNames := methodNamespace("Object", "String")
	for _, super := range c.supers[1:] {
		if bound := chosen[super.file.Name()]; bound != nil && !isEnum(bound.file) {
			p.upcasts = append(p.upcasts, bound)
			objectNames["As"+bound.goName] = true
		}
	}
	p.onHandle = nameAccessors(onHandle, methodNamespace("Cast", "FromFunc", "Object"), longNames)
	p.onObject = nameAccessors(onObject, objectNames, longNames)
	return p
}

// nameAccessors lets methods choose before fields.
func nameAccessors(members []*member, names namespace, longNames bool) (accessors []accessor) {
	overloads := map[string]int{}
	for _, m := range members {
		if !m.isField {
			overloads[m.Name()]++
		}
	}
	var methods, fields []*claim
	for _, m := range members {
		if !m.isField {
			name := methodClaim(m, longNames || overloads[m.Name()] > 1)
			methods = append(methods, name)
			accessors = append(accessors, accessor{member: m, name: name})
			continue
		}
		getter := fieldClaim("", m)
		fields = append(fields, getter)
		accessors = append(accessors, accessor{member: m, name: getter})
		if !m.Access.Has(classfile.Final) {
			setter := fieldClaim("Set", m)
			fields = append(fields, setter)
			accessors = append(accessors, accessor{member: m, name: setter, isSetter: true})
		}
	}
	names.grant(methods)
	names.grant(fields)
	return accessors
}
