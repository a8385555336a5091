package bind

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
)

const constructorName = "<init>"

// A supertype is a class or an interface, with what its type variables mean for some subtype.
type supertype struct {
	file      *classfile.File
	variables scope
}

func isInterface(file *classfile.File) bool { return file.Access.Has(classfile.Interface) }

func isEnum(file *classfile.File) bool { return file.SuperName() == binding.Enum }

// supertypesOf returns a class and all that is above it, each before those whose methods it overrides.
func supertypesOf(path *classPath, file *classfile.File, args []javaType) ([]supertype, error) {
	var order []supertype
	finished := map[string]bool{}
	var visit func(file *classfile.File, args []javaType) error
	visit = func(file *classfile.File, args []javaType) error {
		finished[file.Name()] = false
		variables, superArgs := classSignature(file, args)
		for _, name := range directSupertypes(file) {
			isFinished, isSeen := finished[name]
			super := path.find(name)
			switch {
			case super == nil:
				return fmt.Errorf("class %s needs %s, which is not on the class path",
					displayName(file.Name()), displayName(name))
			case isSeen && !isFinished:
				return fmt.Errorf("class %s is its own supertype", displayName(name))
			case !isSeen:
				if err := visit(super, superArgs[name]); err != nil {
					return err
				}
			}
		}
		finished[file.Name()] = true
		order = append(order, supertype{file, variables})
		return nil
	}
	if err := visit(file, args); err != nil {
		return nil, err
	}
	slices.Reverse(order)
	rank := func(s supertype) int { // a class's method wins over an interface's
		if s.file != file && isInterface(s.file) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(order, func(a, b supertype) int { return cmp.Compare(rank(a), rank(b)) })
	return order, nil
}

func directSupertypes(file *classfile.File) (names []string) {
	if file.Super != 0 {
		names = append(names, file.SuperName())
	}
	for i := range file.Interfaces.Len() {
		names = append(names, file.InterfaceName(i))
	}
	return names
}

// A member is a public field, method or constructor, as a class declares or inherits it.
type member struct {
	*classfile.Member
	holder  *classfile.File
	isField bool
	params  []javaType
	result  javaType // or the field's type

	isLeftOut  bool // it still takes its name, so that the others' do not depend on the choice
	isNullable bool
}

func (m *member) isConstructor() bool { return !m.isField && m.Name() == constructorName }

func (m *member) isStatic() bool { return m.Access.Has(classfile.Static) }

// sourceName is "new" for a constructor.
func (m *member) sourceName() string {
	if m.isConstructor() {
		return "new"
	}
	return classfile.ToUTF8(m.Name())
}

// exactName returns the name by which package vm finds just this member.
func (m *member) exactName() string {
	if m.isField {
		return m.sourceName()
	}
	return classfile.ToUTF8(m.Name() + "(" + classfile.SourceParams(m.Descriptor()) + ")")
}

// isReachable reports whether package vm can be told the member's name.
func (m *member) isReachable() bool {
	text := m.Name() + m.Descriptor()
	return classfile.FromUTF8(classfile.ToUTF8(text)) == text && (m.isField || !strings.Contains(m.Name(), "("))
}

// membersOf returns the public members of the first of supers, in order of their names and descriptors.
func membersOf(supers []supertype) []*member {
	own := supers[0].file
	members := slices.DeleteFunc(append(methodsOf(supers), fieldsOf(supers)...), func(m *member) bool {
		switch {
		case !m.Access.Has(classfile.Public) || !m.isReachable():
			return true
		case m.isConstructor():
			return own.Access.Has(classfile.Abstract) || isEnum(own)
		case m.holder == own:
			return false
		case m.holder.Name() == binding.Object: // wait, notify and getClass would crowd every type
			return m.Access.Has(classfile.Final)
		}
		return m.holder.Name() == binding.Enum && m.isStatic()
	})
	slices.SortFunc(members, func(a, b *member) int {
		return cmp.Or(cmp.Compare(a.Name(), b.Name()), cmp.Compare(a.Descriptor(), b.Descriptor()))
	})
	return members
}

// methodsOf leaves out bridges, and the methods that others override.
func methodsOf(supers []supertype) (methods []*member) {
	declarers := map[string]*classfile.File{}
	for i, super := range supers {
		for j := range super.file.Methods {
			m := &member{Member: &super.file.Methods[j], holder: super.file}
			isOnlyForClasses := super.file.Name() == binding.Object && !classfile.IsInEveryInterface(m.Member)
			if !super.file.OffersMethod(m.Member, i > 0) || isOnlyForClasses && isInterface(supers[0].file) {
				continue
			}
			m.params, m.result = methodTypes(m.Member, super.variables)
			// An override has the same erasure, either as it is declared or once type arguments are put in.
			declared, substituted := m.Name()+";", m.Name()+";"
			for k, descriptor := range slices.Collect(classfile.Params(m.Descriptor())) {
				declared += descriptor
				substituted += m.params[k].descriptor()
			}
			overrider := declarers[substituted]
			if declarers[declared] == nil && (overrider == nil || overrider == super.file) {
				methods = append(methods, m)
			}
			declarers[declared] = cmp.Or(declarers[declared], super.file)
			if substituted != declared && overrider == nil && !m.isStatic() {
				declarers[substituted] = super.file
			}
		}
	}
	return methods
}

// fieldsOf leaves out the fields that others hide.
func fieldsOf(supers []supertype) (fields []*member) {
	seen := map[string]bool{}
	for _, super := range supers {
		for i := range super.file.Fields {
			f := &super.file.Fields[i]
			if !seen[f.Name()] && !f.Access.Has(classfile.Synthetic) {
				t := fieldType(f, super.variables)
				fields = append(fields, &member{Member: f, holder: super.file, isField: true, result: t})
			}
			seen[f.Name()] = true
		}
	}
	return fields
}

// functionalMethod returns the one abstract method of an interface, or nil.
func functionalMethod(supers []supertype) *member {
	if !supers[0].file.MayBeFunctional() {
		return nil
	}
	object := supers[1].file
	abstract := slices.DeleteFunc(methodsOf(supers), func(m *member) bool {
		return !m.Access.Has(classfile.Abstract) || classfile.IsInEveryInterface(object.Method(m.Name(), m.Descriptor()))
	})
	if len(abstract) != 1 || !abstract[0].isReachable() {
		return nil
	}
	return abstract[0]
}

// declaredNames returns the names of a method's parameters. Those that the class file lacks are empty.
func (m *member) declaredNames() []string {
	names := make([]string, len(m.params))
	if params, _ := m.Parameters(); len(params) == len(names) {
		for i, param := range params {
			names[i] = m.holder.Pool.UTF8(param.Name)
		}
	}
	code := m.Code()
	if code == nil {
		return names
	}
	slot := 1
	if m.isStatic() {
		slot = 0
	}
	for i, param := range m.params {
		for local := range code.EachLocal {
			if local.Slot == slot && local.Start == 0 {
				names[i] = cmp.Or(names[i], local.Name)
			}
		}
		slot += classfile.Slots(param.descriptor())
	}
	return names
}
