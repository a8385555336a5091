package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A survey has what must be known of all files before any declaration is stubbed.
type survey struct {
	opaque  map[string]bool // the structs that have unexported fields
	markers map[string]bool // the methods of exported interfaces, which may be unexported
}

func surveyTypes(sources []source) survey {
	api := survey{map[string]bool{}, map[string]bool{}}
	for _, s := range sources {
		for node := range ast.Preorder(s.File) {
			spec, ok := node.(*ast.TypeSpec)
			if !ok || !spec.Name.IsExported() {
				continue
			}
			switch t := spec.Type.(type) {
			case *ast.StructType:
				api.opaque[spec.Name.Name] = slices.ContainsFunc(t.Fields.List, isHidden)
			case *ast.InterfaceType:
				for _, method := range t.Methods.List {
					for _, name := range method.Names {
						api.markers[name.Name] = true
					}
				}
			}
		}
	}
	return api
}

// typeName returns T for T, *T and T[A].
func typeName(t ast.Expr) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(t), "*"), "[")
	return name
}

func isHidden(field *ast.Field) bool {
	if field.Names == nil {
		return !token.IsExported(typeName(field.Type))
	}
	return !slices.ContainsFunc(field.Names, (*ast.Ident).IsExported)
}

// stub returns a declaration as the stub has it, or "" if it is no part of the API.
func (api survey) stub(s source, decl ast.Decl) string {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		return api.stubFunction(s, decl)
	case *ast.GenDecl:
		if decl.Tok == token.TYPE {
			return api.stubTypes(s, decl)
		}
		if slices.ContainsFunc(decl.Specs, isExportedValue) {
			return s.comment(decl.Doc) + s.text(decl) + "\n"
		}
	}
	return ""
}

func isExportedValue(spec ast.Spec) bool {
	value, ok := spec.(*ast.ValueSpec)
	return ok && slices.ContainsFunc(value.Names, (*ast.Ident).IsExported)
}

func (api survey) stubTypes(s source, decl *ast.GenDecl) (text string) {
	for _, spec := range decl.Specs {
		spec := spec.(*ast.TypeSpec)
		if !spec.Name.IsExported() {
			continue
		}
		text += s.comment(decl.Doc) + s.comment(spec.Doc) + "type "
		if !api.opaque[spec.Name.Name] {
			text += s.text(spec) + "\n"
			continue
		}
		text += s.between(spec.Pos(), spec.Type.Pos()) + "struct {\n"
		for _, field := range spec.Type.(*ast.StructType).Fields.List {
			if !isHidden(field) {
				text += s.comment(field.Doc) + s.text(field) + "\n"
			}
		}
		text += "_ byte\n}\n"
	}
	return text
}

func (api survey) stubFunction(s source, decl *ast.FuncDecl) string {
	receiver := ""
	if decl.Recv != nil {
		receiver = typeName(decl.Recv.List[0].Type)
	}
	switch {
	case receiver != "" && !token.IsExported(receiver):
		return ""
	case !decl.Name.IsExported() && (receiver == "" || !api.markers[decl.Name.Name]):
		return ""
	case receiver != "" && !api.opaque[receiver]:
		return s.comment(decl.Doc) + s.text(decl) + "\n"
	}
	signature := s.between(decl.Pos(), decl.Body.Pos())
	if decl.Type.Results == nil {
		return s.comment(decl.Doc) + signature + "{}\n"
	}
	var values []string
	for _, result := range decl.Type.Results.List {
		for range max(1, len(result.Names)) {
			values = append(values, stubValue(s, result.Type))
		}
	}
	return fmt.Sprintf("%s%s{\nreturn %s\n}\n", s.comment(decl.Doc), signature, strings.Join(values, ", "))
}

// stubValue returns what a function of the stub gives for a result of a type.
func stubValue(s source, t ast.Expr) string {
	text := s.text(t)
	element, isSequence := strings.CutPrefix(strings.TrimSuffix(text, ", error]"), "iter.Seq2[")
	switch {
	case text == "error":
		return "errUnsupported"
	case text == "context.Context":
		return "ctx"
	case isSequence:
		return fmt.Sprintf("func(yield func(%s, error) bool) { yield(*new(%[1]s), errUnsupported) }", element)
	case text == "any" || strings.HasPrefix(text, "*") || strings.HasPrefix(text, "func("):
		return "nil"
	}
	return "*new(" + text + ")"
}
