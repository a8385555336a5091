package main

import (
	"fmt"
	"go/token"
	"slices"
	"strings"
)

// A class is a section of the table.
type class struct {
	name    string
	symbol  string // empty if the Go code does not name the class
	members []member
}

// isPackage reports whether the section names a package, which has no members.
func (c class) isPackage() bool { return strings.HasSuffix(c.name, "/") }

// A member is a row of the table.
type member struct {
	class, name, descriptor string
	symbol                  string
	roles                   []string
	since, until            string // the first and the last release that have it; empty for no bound
}

func (m member) String() string       { return m.class + "." + m.name + " " + m.descriptor }
func (m member) has(role string) bool { return slices.Contains(m.roles, role) }

// isOnlyNamed reports whether m needs nothing but its string constants.
func (m member) isOnlyNamed() bool { return slices.Equal(m.roles, []string{"named"}) }

// parse reads the table, whose own header describes the format.
func parse(text string) ([]class, error) {
	p := parser{kinds: map[string]string{"None": "reserved word"}, seen: map[string]bool{}}
	for i, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		parseLine := p.member
		if strings.HasPrefix(line, words[0]) {
			parseLine = p.class
		}
		if err := parseLine(words); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", tableFile, i+1, err)
		}
	}
	return p.classes, nil
}

type parser struct {
	classes []class
	kinds   map[string]string // what each symbol stands for: a class, a field or a method
	seen    map[string]bool   // the classes and members so far
}

func (p *parser) class(words []string) error {
	if len(words) > 2 || !strings.Contains(words[0], "/") {
		return fmt.Errorf("want a class with slashes and perhaps a symbol, or an indented row")
	}
	c := class{name: words[0]}
	if len(words) == 2 {
		c.symbol = words[1]
		if err := p.declare(c.symbol, "class "+c.name); err != nil {
			return err
		}
	}
	p.classes = append(p.classes, c)
	return p.once(c.name)
}

func (p *parser) member(words []string) error {
	if len(p.classes) == 0 || p.classes[len(p.classes)-1].isPackage() || len(words) < 4 {
		return fmt.Errorf("want a symbol, roles, a name and a descriptor, below a class")
	}
	c := &p.classes[len(p.classes)-1]
	m := member{class: c.name, symbol: words[0], roles: strings.Split(words[1], ","), name: words[2], descriptor: words[3]}
	kind, allowed := "field", []string{"field", "named"}
	if strings.HasPrefix(m.descriptor, "(") {
		kind, allowed = "method", []string{"native", "replaced", "intrinsic", "stub", "called", "known", "named"}
	}
	for _, role := range m.roles {
		if !slices.Contains(allowed, role) {
			return fmt.Errorf("%q is not a role of a %s: want %s", role, kind, strings.Join(allowed, ", "))
		}
	}
	for _, bound := range words[4:] {
		switch key, release, _ := strings.Cut(bound, "="); key {
		case "since":
			m.since = release
		case "until":
			m.until = release
		default:
			return fmt.Errorf("%q follows the descriptor: want since=RELEASE or until=RELEASE", bound)
		}
	}
	c.members = append(c.members, m)
	if err := p.declare(m.symbol, kind); err != nil {
		return err
	}
	return p.once(m.String())
}

// declare checks that a symbol stands for one kind of thing.
func (p *parser) declare(symbol, kind string) error {
	if !token.IsIdentifier(symbol) || !token.IsExported(symbol) {
		return fmt.Errorf("the symbol %q is not an exported Go name", symbol)
	}
	if earlier, found := p.kinds[symbol]; found && earlier != kind {
		return fmt.Errorf("the symbol %s is already that of a %s", symbol, earlier)
	}
	p.kinds[symbol] = kind
	return nil
}

func (p *parser) once(name string) error {
	if p.seen[name] {
		return fmt.Errorf("%s is in the table twice", name)
	}
	p.seen[name] = true
	return nil
}
