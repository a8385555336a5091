package reflection

import (
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

func classNative(method binding.Method) rt.Native {
	switch method {
	case binding.ClassForName:
		return forName
	case binding.ClassGetPrimitiveClass:
		return getPrimitiveClass
	case binding.ClassIsInstance:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return layout.BoolValue(a.Ref(1) != 0 && t.ClassOf(a.Ref(1)).IsSubtypeOf(t.VM.Classes.Mirrored(a.Ref(0))))
		}
	case binding.ClassIsAssignableFrom:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			if a.Ref(1) == 0 {
				return t.ThrowNullPointer()
			}
			return layout.BoolValue(t.VM.Classes.Mirrored(a.Ref(1)).IsSubtypeOf(t.VM.Classes.Mirrored(a.Ref(0))))
		}
	case binding.ClassGetDeclaredFields:
		return rt.OnClass(0, declaredFields)
	case binding.ClassGetDeclaredMethods:
		return rt.OnClass(0, func(t *rt.Thread, c *class.Class, a rt.Args) layout.Value {
			return declaredMethods(t, c, a.Bool(1), false)
		})
	case binding.ClassGetDeclaredConstructors:
		return rt.OnClass(0, func(t *rt.Thread, c *class.Class, a rt.Args) layout.Value {
			return declaredMethods(t, c, a.Bool(1), true)
		})
	case binding.ClassGetClassAccessFlagsRaw:
		return rt.OnClass(0, rawAccessFlags)
	}
	if query := classQuery(method); query != nil {
		return func(t *rt.Thread, a rt.Args) layout.Value { return query(t, t.VM.Classes.Mirrored(a.Ref(0))) }
	}
	return nil
}

// A query is a native method of java.lang.Class that takes nothing but the class.
type query func(*rt.Thread, *class.Class) layout.Value

// ofFile makes a query answer null or false for arrays and primitive types.
func ofFile(q query) query {
	return func(t *rt.Thread, c *class.Class) layout.Value {
		if c.File == nil {
			return 0
		}
		return q(t, c)
	}
}

func classQuery(method binding.Method) query {
	switch method {
	case binding.ClassInitClassName:
		return func(t *rt.Thread, c *class.Class) layout.Value {
			name := t.InternName(c.String())
			object{t, c.Mirror()}.set(binding.ClassName, name)
			return layout.RefValue(name)
		}
	case binding.ClassGetSuperclass:
		return func(_ *rt.Thread, c *class.Class) layout.Value {
			if c.IsInterface() {
				return 0
			}
			return c.Super.MirrorValue()
		}
	case binding.ClassGetInterfaces:
		return func(t *rt.Thread, c *class.Class) layout.Value { return layout.RefValue(mirrors(t, c.Interfaces)) }
	case binding.ClassIsHidden:
		return func(_ *rt.Thread, c *class.Class) layout.Value { return layout.BoolValue(c.IsHidden()) }
	case binding.ClassIsRecord:
		return ofFile(func(_ *rt.Thread, c *class.Class) layout.Value { return layout.BoolValue(c.File.IsRecord()) })
	case binding.ClassDesiredAssertionStatus:
		return ofFile(func(t *rt.Thread, c *class.Class) layout.Value {
			return layout.BoolValue(t.VM.Options.Assertions.Enabled(c.Name, c.Loader.IsBoot()))
		})
	case binding.ClassGetClassFileVersion:
		return func(_ *rt.Thread, c *class.Class) layout.Value {
			if f := c.Bottom().File; f != nil {
				return layout.Value(f.Minor)<<16 | layout.Value(f.Major)
			}
			return classfile.Java25
		}
	case binding.ClassGetGenericSignature:
		return ofFile(func(t *rt.Thread, c *class.Class) layout.Value {
			return layout.RefValue(signature(t, c, c.File.Attributes))
		})
	case binding.ClassGetRawAnnotations:
		return ofFile(func(t *rt.Thread, c *class.Class) layout.Value {
			return layout.RefValue(attributeBytes(t, c, c.File.Attributes, annotations))
		})
	case binding.ClassGetRawTypeAnnotations:
		return ofFile(func(t *rt.Thread, c *class.Class) layout.Value {
			return layout.RefValue(attributeBytes(t, c, c.File.Attributes, typeAnnotations))
		})
	case binding.ClassGetConstantPool:
		return ofFile(getConstantPool)
	case binding.ClassGetRecordComponents:
		return ofFile(recordComponents)
	case binding.ClassGetEnclosingMethod:
		return ofFile(enclosingMethod)
	case binding.ClassGetDeclaringClass:
		return ofFile(declaringClass)
	case binding.ClassGetSimpleBinaryName:
		return ofFile(func(t *rt.Thread, c *class.Class) layout.Value {
			nesting, _ := c.File.Nesting()
			return layout.RefValue(optionalName(t, c.File.Pool.UTF8(nesting.Name)))
		})
	case binding.ClassGetPermittedSubclasses:
		return ofFile(permittedSubclasses)
	case binding.ClassGetDeclaredClasses:
		return declaredClasses
	case binding.ClassGetNestHost:
		return func(t *rt.Thread, c *class.Class) layout.Value {
			host, err := c.NestHost(t)
			return mirrorOrFail(t, host, err)
		}
	case binding.ClassGetNestMembers:
		return nestMembers
	}
	return nil
}

func rawAccessFlags(_ *rt.Thread, c *class.Class, _ rt.Args) layout.Value {
	if c.IsArray() {
		return 0
	}
	return layout.Value(c.Access)
}

func forName(t *rt.Thread, a rt.Args) layout.Value {
	if a.Ref(0) == 0 {
		return t.ThrowNullPointer()
	}
	name := t.Name(a.Ref(0))
	var c *class.Class
	if !strings.Contains(name, "/") {
		name = classfile.InternalName(name)
		if isLoadableName(name) {
			var err error
			c, err = t.VM.Classes.LoaderOf(a.Ref(2)).TryLoad(t, name)
			if err != nil {
				return t.Fail(err)
			}
		}
	}
	if c == nil {
		message := layout.RefValue(t.NewName(name))
		return t.ThrowObject(t.NewAs(binding.ClassNotFoundException, binding.NewThrowableWithMessage, message))
	}
	if a.Bool(1) && !t.Initialize(c) {
		return 0
	}
	return c.MirrorValue()
}

// isLoadableName reports whether an internal name or an array's descriptor is well formed enough to ask a loader for.
func isLoadableName(name string) bool {
	if dimensions := classfile.Dimensions(name); dimensions > 0 {
		element, isClass := strings.CutPrefix(name[dimensions:], "L")
		if !isClass {
			return true // which no loader is asked for
		}
		name = strings.TrimSuffix(element, ";")
	}
	return name != "" && name[0] != '/' && !strings.Contains(name, "//") && !strings.ContainsAny(name, ";[")
}

func getPrimitiveClass(t *rt.Thread, a rt.Args) layout.Value {
	name := t.Name(a.Ref(0))
	for _, kind := range []layout.Kind("ZBCSIJFDV") {
		if c := t.VM.Classes.Primitive(kind); c.Name == name {
			return c.MirrorValue()
		}
	}
	return t.Throw(binding.ClassNotFoundException, name)
}
