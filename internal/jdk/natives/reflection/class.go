package reflection

import (
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

func classNative(name string) rt.Native {
	switch name {
	case "registerNatives":
		return rt.Nothing
	case "forName0":
		return forName
	case "getPrimitiveClass":
		return getPrimitiveClass
	case "isInstance":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return layout.BoolValue(a.Ref(1) != 0 && t.ClassOf(a.Ref(1)).IsSubtypeOf(t.VM.Classes.Mirrored(a.Ref(0))))
		}
	case "isAssignableFrom":
		return func(t *rt.Thread, a rt.Args) layout.Value {
			if a.Ref(1) == 0 {
				return t.ThrowNullPointer()
			}
			return layout.BoolValue(t.VM.Classes.Mirrored(a.Ref(1)).IsSubtypeOf(t.VM.Classes.Mirrored(a.Ref(0))))
		}
	case "getDeclaredFields0":
		return rt.OnClass(0, declaredFields)
	case "getDeclaredMethods0":
		return rt.OnClass(0, func(t *rt.Thread, c *class.Class, a rt.Args) layout.Value {
			return declaredMethods(t, c, a.Bool(1), false)
		})
	case "getDeclaredConstructors0":
		return rt.OnClass(0, func(t *rt.Thread, c *class.Class, a rt.Args) layout.Value {
			return declaredMethods(t, c, a.Bool(1), true)
		})
	case "getClassAccessFlagsRaw0":
		return rt.OnClass(0, rawAccessFlags)
	}
	if query := classQuery(name); query != nil {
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

func classQuery(name string) query {
	switch name {
	case "initClassName":
		return func(t *rt.Thread, c *class.Class) layout.Value {
			name := t.InternName(c.String())
			object{t, c.Mirror()}.set("name", name)
			return layout.RefValue(name)
		}
	case "getSuperclass":
		return func(_ *rt.Thread, c *class.Class) layout.Value {
			if c.IsInterface() {
				return 0
			}
			return c.Super.MirrorValue()
		}
	case "getInterfaces0":
		return func(t *rt.Thread, c *class.Class) layout.Value { return layout.RefValue(mirrors(t, c.Interfaces)) }
	case "isHidden":
		return func(_ *rt.Thread, c *class.Class) layout.Value { return layout.BoolValue(c.IsHidden()) }
	case "isRecord0":
		return ofFile(func(_ *rt.Thread, c *class.Class) layout.Value { return layout.BoolValue(c.File.IsRecord()) })
	case "desiredAssertionStatus0":
		return ofFile(func(t *rt.Thread, c *class.Class) layout.Value {
			return layout.BoolValue(t.VM.Options.Assertions.Enabled(c.Name, c.Loader.IsBoot()))
		})
	case "getClassFileVersion0":
		return func(_ *rt.Thread, c *class.Class) layout.Value {
			if f := c.Bottom().File; f != nil {
				return layout.Value(f.Minor)<<16 | layout.Value(f.Major)
			}
			return classfile.Java25
		}
	case "getGenericSignature0":
		return ofFile(func(t *rt.Thread, c *class.Class) layout.Value {
			return layout.RefValue(signature(t, c, c.File.Attributes))
		})
	case "getRawAnnotations":
		return ofFile(func(t *rt.Thread, c *class.Class) layout.Value {
			return layout.RefValue(attributeBytes(t, c, c.File.Attributes, annotations))
		})
	case "getRawTypeAnnotations":
		return ofFile(func(t *rt.Thread, c *class.Class) layout.Value {
			return layout.RefValue(attributeBytes(t, c, c.File.Attributes, typeAnnotations))
		})
	case "getConstantPool":
		return ofFile(getConstantPool)
	case "getRecordComponents0":
		return ofFile(recordComponents)
	case "getEnclosingMethod0":
		return ofFile(enclosingMethod)
	case "getDeclaringClass0":
		return ofFile(declaringClass)
	case "getSimpleBinaryName0":
		return ofFile(func(t *rt.Thread, c *class.Class) layout.Value {
			nesting, _ := c.File.Nesting()
			return layout.RefValue(optionalName(t, c.File.Pool.UTF8(nesting.Name)))
		})
	case "getPermittedSubclasses0":
		return ofFile(permittedSubclasses)
	case "getDeclaredClasses0":
		return declaredClasses
	case "getNestHost0":
		return func(t *rt.Thread, c *class.Class) layout.Value {
			host, err := c.NestHost(t)
			return mirrorOrFail(t, host, err)
		}
	case "getNestMembers0":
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
		return t.ThrowObject(t.New(class.ClassNotFoundException, "(Ljava/lang/String;)V", layout.RefValue(t.NewName(name))))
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
	return t.Throw(class.ClassNotFoundException, name)
}
