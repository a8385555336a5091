package jni

import (
	"github.com/moka/moka/internal/compile/cstub"
	"github.com/moka/moka/internal/runtime/layout"
)

// A function is one of JNIEnv's.
type function struct {
	name string
	body func(call) layout.Value
	// seesException says that the body is to find the exception that is pending. Any other runs with that put aside.
	seesException bool
	check         *check // only under -Xcheck:jni
}

// A functionTable is in the order of JNINativeInterface.
type functionTable []function

// The kinds for which JNI has families of functions, in the table's order.
const (
	primitiveKinds = cstub.Primitives
	fieldKinds     = "L" + primitiveKinds
	resultKinds    = fieldKinds + "V"
)

func (t *functionTable) add(name string, body func(call) layout.Value) {
	*t = append(*t, function{name: name, body: body})
}

func (t *functionTable) addSeeingException(name string, body func(call) layout.Value) {
	*t = append(*t, function{name: name, body: body, seesException: true})
}

// addEach adds a function for each of the kinds, whose name stands between a prefix and a suffix.
func (t *functionTable) addEach(kinds, prefix, suffix string, body func(call, layout.Kind) layout.Value) {
	for _, k := range []layout.Kind(kinds) {
		t.add(prefix+typeName(k)+suffix, func(c call) layout.Value { return body(c, k) })
	}
}

var formSuffixes = [...]string{inLine: "", inList: "V", inArray: "A"}

// addVariadic adds the three forms of a function that passes arguments on to Java.
func (t *functionTable) addVariadic(name string, body func(call, argumentForm) layout.Value) {
	for form, suffix := range formSuffixes {
		t.add(name+suffix, func(c call) layout.Value { return body(c, argumentForm(form)) })
	}
}

func (t *functionTable) addCalls(prefix string, body func(call, argumentForm) layout.Value) {
	for _, k := range []layout.Kind(resultKinds) {
		t.addVariadic(prefix+typeName(k)+"Method", body)
	}
}

func typeName(k layout.Kind) string {
	return map[layout.Kind]string{
		layout.Reference: "Object", layout.Void: "Void",
		layout.Boolean: "Boolean", layout.Byte: "Byte", layout.Char: "Char", layout.Short: "Short",
		layout.Int: "Int", layout.Long: "Long", layout.Float: "Float", layout.Double: "Double",
	}[k]
}

func newFunctionTable() *functionTable {
	const reserved = 4
	t := make(functionTable, reserved, layout.EnvFunctions)
	t.add("GetVersion", getVersion)
	t.add("DefineClass", defineClass)
	t.add("FindClass", findClass)
	t.add("FromReflectedMethod", fromReflectedMethod)
	t.add("FromReflectedField", fromReflectedField)
	t.add("ToReflectedMethod", toReflectedMethod)
	t.add("GetSuperclass", getSuperclass)
	t.add("IsAssignableFrom", isAssignableFrom)
	t.add("ToReflectedField", toReflectedField)
	t.add("Throw", throw)
	t.add("ThrowNew", throwNew)
	t.addSeeingException("ExceptionOccurred", exceptionOccurred)
	t.addSeeingException("ExceptionDescribe", exceptionDescribe)
	t.addSeeingException("ExceptionClear", exceptionClear)
	t.add("FatalError", fatalError)
	t.add("PushLocalFrame", pushLocalFrame)
	t.add("PopLocalFrame", popLocalFrame)
	t.add("NewGlobalRef", newGlobalRef)
	t.add("DeleteGlobalRef", deleteGlobalRef)
	t.add("DeleteLocalRef", deleteLocalRef)
	t.add("IsSameObject", isSameObject)
	t.add("NewLocalRef", newLocalRef)
	t.add("EnsureLocalCapacity", ensureLocalCapacity)
	t.add("AllocObject", allocObject)
	t.addVariadic("NewObject", newObject)
	t.add("GetObjectClass", getObjectClass)
	t.add("IsInstanceOf", isInstanceOf)

	t.add("GetMethodID", getMethodID)
	t.addCalls("Call", callVirtual)
	t.addCalls("CallNonvirtual", callNonvirtual)
	t.add("GetFieldID", getFieldID)
	t.addEach(fieldKinds, "Get", "Field", getField)
	t.addEach(fieldKinds, "Set", "Field", setField)
	t.add("GetStaticMethodID", getStaticMethodID)
	t.addCalls("CallStatic", callStatic)
	t.add("GetStaticFieldID", getStaticFieldID)
	t.addEach(fieldKinds, "GetStatic", "Field", getStaticField)
	t.addEach(fieldKinds, "SetStatic", "Field", setStaticField)

	t.add("NewString", newString)
	t.add("GetStringLength", getStringLength)
	t.add("GetStringChars", getStringChars)
	t.add("ReleaseStringChars", releaseCopy)
	t.add("NewStringUTF", newStringUTF)
	t.add("GetStringUTFLength", getStringUTFLength)
	t.add("GetStringUTFChars", getStringUTFChars)
	t.add("ReleaseStringUTFChars", releaseCopy)

	t.add("GetArrayLength", getArrayLength)
	t.add("NewObjectArray", newObjectArray)
	t.add("GetObjectArrayElement", getObjectArrayElement)
	t.add("SetObjectArrayElement", setObjectArrayElement)
	t.addEach(primitiveKinds, "New", "Array", newPrimitiveArray)
	t.addEach(primitiveKinds, "Get", "ArrayElements", getArrayElements)
	t.addEach(primitiveKinds, "Release", "ArrayElements", releaseArrayElements)
	t.addEach(primitiveKinds, "Get", "ArrayRegion", getArrayRegion)
	t.addEach(primitiveKinds, "Set", "ArrayRegion", setArrayRegion)

	t.add("RegisterNatives", registerNatives)
	t.add("UnregisterNatives", unregisterNatives)
	t.add("MonitorEnter", monitorEnter)
	t.add("MonitorExit", monitorExit)
	t.add("GetJavaVM", getJavaVM)
	t.add("GetStringRegion", getStringRegion)
	t.add("GetStringUTFRegion", getStringUTFRegion)
	t.add("GetPrimitiveArrayCritical", getPrimitiveArrayCritical)
	t.add("ReleasePrimitiveArrayCritical", releasePrimitiveArrayCritical)
	t.add("GetStringCritical", getStringChars)
	t.add("ReleaseStringCritical", releaseCopy)
	t.add("NewWeakGlobalRef", newWeakGlobalRef)
	t.add("DeleteWeakGlobalRef", deleteWeakGlobalRef)
	t.addSeeingException("ExceptionCheck", exceptionCheck)
	t.add("NewDirectByteBuffer", newDirectByteBuffer)
	t.add("GetDirectBufferAddress", getDirectBufferAddress)
	t.add("GetDirectBufferCapacity", getDirectBufferCapacity)
	t.add("GetObjectRefType", getObjectRefType)
	t.add("GetModule", getModule)
	t.add("IsVirtualThread", isVirtualThread)
	t.add("GetStringUTFLengthAsLong", getStringUTFLengthAsLong)

	t.addHelpers()
	return &t
}
