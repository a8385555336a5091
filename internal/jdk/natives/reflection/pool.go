package reflection

import (
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/linkage"
	"github.com/moka/moka/internal/runtime/rt"
)

func getConstantPool(t *rt.Thread, c *class.Class) layout.Value {
	kind := initialized(t, binding.ConstantPool)
	if kind == nil {
		return 0
	}
	pool := object{t, t.NewObject(kind)}
	pool.set(binding.PoolConstantPoolOop, c.Mirror())
	return layout.RefValue(pool.ref)
}

// checkConstant throws unless constant i exists and has one of the tags. No tags allow any.
func checkConstant(t *rt.Thread, pool *classfile.Pool, i int32, tags ...classfile.Tag) bool {
	if i <= 0 || int(i) >= pool.Len() {
		t.Throw(binding.IllegalArgumentException, "Constant pool index out of bounds")
	} else if len(tags) > 0 && !slices.Contains(tags, pool.Tag(uint16(i))) {
		t.Throw(binding.IllegalArgumentException, "Wrong type at constant pool index")
	}
	return !t.Failed()
}

// A poolQuery answers for constant i of a class.
type poolQuery func(t *rt.Thread, c *class.Class, i uint16) layout.Value

func onConstant(q poolQuery, tags ...classfile.Tag) rt.Native {
	return func(t *rt.Thread, a rt.Args) layout.Value {
		c := t.VM.Classes.Mirrored(a.Ref(1))
		if !checkConstant(t, c.File.Pool, a.Int(2), tags...) {
			return 0
		}
		return q(t, c, uint16(a.Int(2)))
	}
}

func poolNative(method binding.Method) rt.Native {
	methodTags := []classfile.Tag{classfile.TagMethodref, classfile.TagInterfaceMethodref}
	memberTags := append(methodTags, classfile.TagFieldref)
	constant := linkage.Constant
	switch method {
	case binding.PoolGetSize:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			return layout.Value(t.VM.Classes.Mirrored(a.Ref(1)).File.Pool.Len())
		}
	case binding.PoolGetTagAt:
		return onConstant(func(_ *rt.Thread, c *class.Class, i uint16) layout.Value {
			return layout.Value(c.File.Pool.Tag(i))
		})
	case binding.PoolGetIntAt:
		return onConstant(constant, classfile.TagInteger)
	case binding.PoolGetLongAt:
		return onConstant(constant, classfile.TagLong)
	case binding.PoolGetFloatAt:
		return onConstant(constant, classfile.TagFloat)
	case binding.PoolGetDoubleAt:
		return onConstant(constant, classfile.TagDouble)
	case binding.PoolGetStringAt:
		return onConstant(constant, classfile.TagString)
	case binding.PoolGetUTF8At:
		return onConstant(func(t *rt.Thread, c *class.Class, i uint16) layout.Value {
			return layout.RefValue(t.NewName(c.File.Pool.UTF8(i)))
		}, classfile.TagUTF8)
	case binding.PoolGetClassAt:
		return onConstant(constant, classfile.TagClass)
	case binding.PoolGetClassAtIfLoaded:
		return onConstant(unlessUnloaded(constant), classfile.TagClass)
	case binding.PoolGetFieldAt:
		return onConstant(reflectMember, classfile.TagFieldref)
	case binding.PoolGetFieldAtIfLoaded:
		return onConstant(unlessUnloaded(reflectMember), classfile.TagFieldref)
	case binding.PoolGetMethodAt:
		return onConstant(reflectMember, methodTags...)
	case binding.PoolGetMethodAtIfLoaded:
		return onConstant(unlessUnloaded(reflectMember), methodTags...)
	case binding.PoolGetClassRefIndexAt, binding.PoolGetNameAndTypeRefIndexAt:
		return onConstant(func(_ *rt.Thread, c *class.Class, i uint16) layout.Value {
			holder, nameAndType := c.File.Pool.MemberIndexes(i)
			if method == binding.PoolGetClassRefIndexAt {
				return layout.Value(holder)
			}
			return layout.Value(nameAndType)
		}, memberTags...)
	case binding.PoolGetMemberRefInfoAt:
		return onConstant(func(t *rt.Thread, c *class.Class, i uint16) layout.Value {
			holder, name, descriptor := c.File.Pool.Member(i)
			return layout.RefValue(t.NewRefs(t.VM.Classes.String, t.NewName(holder), t.NewName(name), t.NewName(descriptor)))
		}, memberTags...)
	case binding.PoolGetNameAndTypeRefInfoAt:
		return onConstant(func(t *rt.Thread, c *class.Class, i uint16) layout.Value {
			name, descriptor := c.File.Pool.NameAndType(i)
			return layout.RefValue(t.NewRefs(t.VM.Classes.String, t.NewName(name), t.NewName(descriptor)))
		}, classfile.TagNameAndType)
	}
	return nil
}

// unlessUnloaded makes the IfLoaded form of a native method answer null rather than load a class.
func unlessUnloaded(q poolQuery) poolQuery {
	return func(t *rt.Thread, c *class.Class, i uint16) layout.Value {
		named := i
		if holder, _ := c.File.Pool.MemberIndexes(i); holder != 0 {
			named = holder
		}
		if _, err := c.ResolveClass(nil, named); err != nil {
			return 0
		}
		return q(t, c, i)
	}
}

// reflectMember returns the Field, Method or Constructor that a reference names.
func reflectMember(t *rt.Thread, c *class.Class, i uint16) layout.Value {
	holder, err := c.ResolveHolder(t, i)
	if err != nil {
		return t.Fail(err)
	}
	_, name, descriptor := c.File.Pool.Member(i)
	if c.File.Pool.Tag(i) == classfile.TagFieldref {
		if f, err := holder.LookupField(name, descriptor); err == nil {
			return layout.RefValue(NewField(t, f))
		}
	} else if m := holder.FindMethod(name, descriptor); m != nil {
		return layout.RefValue(NewExecutable(t, m))
	}
	return t.Throw(binding.RuntimeException, "Unable to look up member in target class")
}
