package fuzz

import (
	"slices"
	"strings"
	"unicode"
)

// A javaType is a type as Java source spells it.
type javaType string

const (
	tBoolean javaType = "boolean"
	tByte    javaType = "byte"
	tChar    javaType = "char"
	tShort   javaType = "short"
	tInt     javaType = "int"
	tLong    javaType = "long"
	tFloat   javaType = "float"
	tDouble  javaType = "double"
	tNode    javaType = "Node"
	tShape   javaType = "Shape"
	tObject  javaType = "Object"
	tString  javaType = "String"

	// The types of nodes that are no expression.
	tStatement javaType = "statement"
	tBlock     javaType = "block"
)

func (t javaType) array() javaType { return t + "[]" }
func (t javaType) isArray() bool   { return strings.HasSuffix(string(t), "[]") }
func (t javaType) isFloat() bool   { return t == tFloat || t == tDouble }

// plain is the simplest expression of the type.
func (t javaType) plain() string {
	switch {
	case t == tBoolean:
		return "yes"
	case t == tNode || t == tShape || t == tObject:
		return "root"
	case strings.HasSuffix(string(t), "[][]"):
		return "farRows(" + t[:len(t)-2].plain() + ")"
	case t.isArray():
		return arrayName(t[:len(t)-2])
	case t == tString:
		return `"a"`
	case t == tInt:
		return "1"
	}
	return "((" + string(t) + ") 1)"
}

// arrayName is the static field that holds an array of t.
func arrayName(t javaType) string { return strings.ToLower(string(t)) + "s" }

// A node is a piece of source: text in which each # stands for the next child. A block has no text,
// and its children are statements. Nodes never change, so variants of a program share them.
type node struct {
	typ  javaType
	text string
	kids []*node
	// scoped says that the children use a name that text declares, and so cannot take the node's place.
	scoped bool
	// declares is the name, if any, by which other nodes may refer to this one. It stays while they do.
	declares string
}

func expr(t javaType, text string, kids ...*node) *node { return &node{typ: t, text: text, kids: kids} }
func stmt(text string, kids ...*node) *node             { return expr(tStatement, text, kids...) }

func scopedStmt(text string, kids ...*node) *node {
	return &node{typ: tStatement, text: text, kids: kids, scoped: true}
}

func block(statements ...*node) *node { return &node{typ: tBlock, kids: statements} }

func declaration(name, text string, kids ...*node) *node {
	return &node{typ: tStatement, text: text, kids: kids, scoped: true, declares: name}
}

func (n *node) write(out *strings.Builder) {
	if n.typ == tBlock {
		for _, kid := range n.kids {
			kid.write(out)
			out.WriteByte('\n')
		}
		return
	}
	rest := n.text
	for _, kid := range n.kids {
		var before string
		before, rest, _ = strings.Cut(rest, "#")
		out.WriteString(before)
		kid.write(out)
	}
	out.WriteString(rest)
}

// indent lays source out by its braces, and drops blank lines.
func indent(source string) string {
	var out strings.Builder
	depth := 0
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		outdent := 0
		if line[0] == '}' {
			outdent = 1
		}
		out.WriteString(strings.Repeat("    ", depth-outdent) + line + "\n")
		depth += strings.Count(line, "{") - strings.Count(line, "}")
	}
	return out.String()
}

// An edit puts a simpler node, or for a statement perhaps nothing, in the place of another.
type edit struct{ old, simpler *node }

// edits lists the ways to simplify the tree, the outermost first.
func (n *node) edits() []edit {
	var text strings.Builder
	n.write(&text)
	mentions := map[string]int{}
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(text.String(), isSeparator) {
		mentions[word]++
	}
	var list []edit
	for queue := []*node{n}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		queue = append(queue, parent.kids...)
		for _, kid := range parent.kids {
			list = kid.appendEdits(list, parent.typ == tBlock && mentions[kid.declares] <= 1)
		}
	}
	return list
}

func (n *node) appendEdits(list []edit, removable bool) []edit {
	switch {
	case removable:
		list = append(list, edit{n, nil})
	case n.typ != tBlock && n.typ != tStatement && n.text != n.typ.plain():
		list = append(list, edit{n, expr(n.typ, n.typ.plain())})
	}
	for _, kid := range n.kids {
		if n.typ != tBlock && !n.scoped && (kid.typ == n.typ && n.typ != tStatement || removable && kid.typ == tBlock) {
			list = append(list, edit{n, kid})
		}
	}
	return list
}

// apply returns the tree with the edits made. The first edit of a node wins.
func (n *node) apply(edits []edit) *node {
	if i := slices.IndexFunc(edits, func(e edit) bool { return e.old == n }); i >= 0 {
		n = edits[i].simpler
		if n == nil {
			return nil
		}
		return n.apply(edits)
	}
	changed := *n
	changed.kids = nil
	for _, kid := range n.kids {
		kid = kid.apply(edits)
		switch {
		case kid == nil:
		case kid.typ == tBlock && n.typ == tBlock:
			changed.kids = append(changed.kids, kid.kids...)
		default:
			changed.kids = append(changed.kids, kid)
		}
	}
	return &changed
}

// clone returns a copy for a second place in the tree, since an edit finds its node by identity.
func (n *node) clone() *node { return n.apply(nil) }

// substitute rewrites the text of a tree that is still being generated.
func (n *node) substitute(r *strings.Replacer) {
	n.text = r.Replace(n.text)
	for _, kid := range n.kids {
		kid.substitute(r)
	}
}
