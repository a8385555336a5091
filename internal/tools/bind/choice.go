package bind

import (
	"cmp"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/moka/moka/classfile"
)

// A boundClass is a class that gets a Go type.
type boundClass struct {
	file    *classfile.File
	goName  string
	supers  []supertype
	members []*member
}

func (c *boundClass) javaName() string { return displayName(c.file.Name()) }

// handleName returns the name of the Go type that has the class's constructors and static members.
func (c *boundClass) handleName() string { return c.goName + "Class" }

// A choice holds the bound classes by their internal names.
type choice map[string]*boundClass

func (chosen choice) sorted() []*boundClass {
	return slices.SortedFunc(maps.Values(chosen), func(a, b *boundClass) int {
		return cmp.Or(cmp.Compare(a.goName, b.goName), cmp.Compare(a.file.Name(), b.file.Name()))
	})
}

// choose finds the classes and members that a request names. What it says of a class overrides a package's wildcard.
func choose(path *classPath, request Request) (choice, error) {
	chosen := choice{}
	var packages []string
	for _, text := range request.Classes {
		if pkg, isPackage := strings.CutSuffix(text, ".*"); isPackage {
			packages = append(packages, pkg)
		} else if err := chosen.addNamed(path, text); err != nil {
			return nil, cmp.Or(path.damage, err)
		}
	}
	for _, pkg := range packages {
		if err := chosen.addPackage(path, pkg); err != nil {
			return nil, cmp.Or(path.damage, err)
		}
	}
	for _, text := range request.Nullable {
		if err := chosen.markNullable(path, text); err != nil {
			return nil, err
		}
	}
	return chosen, chosen.checkTypeNames()
}

// addNamed adds "class[=GoName][::member,...]".
func (chosen choice) addNamed(path *classPath, text string) error {
	text, members, hasMembers := strings.Cut(text, "::")
	name, goName, isRenamed := strings.Cut(text, "=")
	file := path.findNested(name)
	switch {
	case file == nil:
		return fmt.Errorf("class %s is neither on the class path nor in the JDK", name)
	case chosen[file.Name()] != nil:
		return fmt.Errorf("class %s is named twice", name)
	case isRenamed && !(token.IsIdentifier(goName) && token.IsExported(goName)):
		return fmt.Errorf("%q cannot be the name of an exported Go type", goName)
	}
	c, err := chosen.add(path, file)
	if err != nil {
		return err
	}
	c.goName = cmp.Or(goName, c.goName)
	if !hasMembers {
		return nil
	}
	for _, m := range c.members {
		m.isLeftOut = !m.Access.Has(classfile.Enum)
	}
	return c.eachNamed(members, func(m *member) { m.isLeftOut = false })
}

func (chosen choice) addPackage(path *classPath, pkg string) error {
	found := false
	for _, name := range path.list(classfile.InternalName(classfile.FromUTF8(pkg))) {
		file := path.find(name)
		if file == nil || !file.Modifiers().Has(classfile.Public) || file.Modifiers().Has(classfile.Synthetic) {
			continue
		}
		found = true
		if chosen[name] != nil {
			continue
		}
		if _, err := chosen.add(path, file); err != nil {
			return err
		}
	}
	if !found {
		return fmt.Errorf("package %s has no public class on the class path or in the JDK", pkg)
	}
	return nil
}

func (chosen choice) add(path *classPath, file *classfile.File) (*boundClass, error) {
	supers, err := supertypesOf(path, file, nil)
	if err != nil {
		return nil, err
	}
	c := &boundClass{file: file, goName: simpleName(file.Name()), supers: supers, members: membersOf(supers)}
	chosen[file.Name()] = c
	return c, nil
}

// markNullable takes "class::member,...".
func (chosen choice) markNullable(path *classPath, text string) error {
	name, members, _ := strings.Cut(text, "::")
	file := path.findNested(name)
	if members == "" || file == nil || chosen[file.Name()] == nil {
		return fmt.Errorf("%s cannot be nullable: name a member of a bound class, as in Class::member", text)
	}
	return chosen[file.Name()].eachNamed(members, func(m *member) { m.isNullable = true })
}

// eachNamed visits the members in a list such as "new,size".
func (c *boundClass) eachNamed(list string, visit func(*member)) error {
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		found := false
		for _, m := range c.members {
			if m.sourceName() == name {
				found = true
				visit(m)
			}
		}
		if !found {
			return fmt.Errorf("class %s has no public member %q", c.javaName(), name)
		}
	}
	return nil
}

func (chosen choice) checkTypeNames() error {
	owners := map[string]string{"Bind": "the package itself", "Classes": "the package itself"}
	for _, c := range chosen.sorted() {
		for _, name := range []string{c.goName, c.handleName()} {
			if owner, taken := owners[name]; taken {
				return fmt.Errorf("%s and %s both need the Go name %s: give another, as in %[2]s=Other",
					owner, c.javaName(), name)
			}
			owners[name] = c.javaName()
		}
	}
	return nil
}
