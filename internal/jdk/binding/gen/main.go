// Command gen turns the table of JDK bindings into Go. "go generate" runs it in the table's folder.
package main

import (
	"bytes"
	"cmp"
	"fmt"
	"go/format"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
)

const (
	tableFile     = "bindings.txt"
	generatedFile = "bindings_gen.go"
)

func main() {
	log.SetFlags(0)
	text, err := os.ReadFile(tableFile)
	if err != nil {
		log.Fatal(err)
	}
	classes, err := parse(string(text))
	if err != nil {
		log.Fatal(err)
	}
	source, err := generate(classes)
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(generatedFile, source, 0o644); err != nil {
		log.Fatal(err)
	}
}

// symbols holds the rows of each symbol, in the table's order.
type symbols map[string][]member

func (s symbols) sorted() []string { return slices.Sorted(maps.Keys(s)) }

func generate(classes []class) ([]byte, error) {
	fields, called, others := symbols{}, symbols{}, symbols{}
	for _, c := range classes {
		for _, m := range c.members {
			switch {
			case m.isOnlyNamed():
			case m.has("field"):
				fields[m.symbol] = append(fields[m.symbol], m)
			case m.has("called"):
				called[m.symbol] = append(called[m.symbol], m)
			default:
				others[m.symbol] = append(others[m.symbol], m)
			}
		}
	}
	for symbol := range called {
		delete(others, symbol)
	}
	classes = slices.SortedFunc(slices.Values(classes), func(a, b class) int { return strings.Compare(a.name, b.name) })

	var out bytes.Buffer
	fmt.Fprintf(&out, "// Code generated from %s by go generate. DO NOT EDIT.\n\npackage binding\n", tableFile)
	writeClassNames(&out, classes)
	writeMemberNames(&out, classes)
	writeConstants(&out, "The fields.", "_ Field", fields.sorted())
	// The called methods come first, so that the table of their members has no gaps.
	writeConstants(&out, "The methods. None is any that the table lacks.", "None Method",
		append(called.sorted(), others.sorted()...))
	writeMembers(&out, "fieldMembers", fields)
	writeMembers(&out, "calledMembers", called)
	writeRows(&out, classes)
	return format.Source(out.Bytes())
}

func writeClassNames(out *bytes.Buffer, classes []class) {
	out.WriteString("\n// The classes and the packages.\nconst (\n")
	for _, c := range classes {
		if c.symbol != "" {
			fmt.Fprintf(out, "%s = %q\n", c.symbol, strings.TrimSuffix(c.name, "/"))
		}
	}
	out.WriteString(")\n")
}

func writeMemberNames(out *bytes.Buffer, classes []class) {
	out.WriteString("\n// The members with the role named.\nconst (\n")
	for _, c := range classes {
		for _, m := range c.members {
			if m.has("named") {
				fmt.Fprintf(out, "%sName = %q\n", m.symbol, m.name)
				fmt.Fprintf(out, "%sDescriptor = %q\n", m.symbol, m.descriptor)
			}
		}
	}
	out.WriteString(")\n")
}

func writeConstants(out *bytes.Buffer, comment, zero string, names []string) {
	fmt.Fprintf(out, "\n// %s\nconst (\n%s = iota\n%s\n)\n", comment, zero, strings.Join(names, "\n"))
}

func writeMembers(out *bytes.Buffer, variable string, s symbols) {
	fmt.Fprintf(out, "\nvar %s = [...][]Member{\n", variable)
	for _, symbol := range s.sorted() {
		fmt.Fprintf(out, "%s: {\n", symbol)
		for _, m := range s[symbol] {
			fmt.Fprintf(out, "{%q, %q, %q},\n", m.class, m.name, m.descriptor)
		}
		out.WriteString("},\n")
	}
	out.WriteString("}\n")
}

// writeRows writes the methods, and the index of their classes, in the order in which package binding searches them.
func writeRows(out *bytes.Buffer, classes []class) {
	var index, rows bytes.Buffer
	count := 0
	for _, c := range classes {
		methods := slices.DeleteFunc(slices.Clone(c.members), func(m member) bool {
			return m.has("field") || m.isOnlyNamed()
		})
		if len(methods) == 0 {
			continue
		}
		slices.SortFunc(methods, func(a, b member) int {
			return cmp.Or(strings.Compare(a.name, b.name), strings.Compare(a.descriptor, b.descriptor))
		})
		fmt.Fprintf(&index, "{%q, Rows{%d, %d}},\n", c.name, count, count+len(methods))
		fmt.Fprintf(&rows, "// %s\n", c.name)
		for _, m := range methods {
			fmt.Fprintf(&rows, "{%q, %q, %s, %s},\n", m.name, m.descriptor, m.symbol, roleExpression(m))
		}
		count += len(methods)
	}
	fmt.Fprintf(out, "\nvar classes = [...]classRows{\n%s}\n\nvar rows = [...]row{\n%s}\n", &index, &rows)
}

func roleExpression(m member) string {
	var constants []string
	for _, role := range m.roles {
		if role != "named" {
			constants = append(constants, strings.ToUpper(role[:1])+role[1:])
		}
	}
	if m.has("replaced") {
		constants = append(constants, "Native")
	}
	return strings.Join(constants, " | ")
}
