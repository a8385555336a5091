package jni

import (
	"strings"

	"github.com/moka/moka/internal/runtime/layout"
)

// Under -Xcheck:jni every call comes to Go, on the Env of the thread that has made it, and runs inside its checks:
//
//	check.go      when a function may be called, and which rules its arguments must meet
//	rules.go      those rules
//	guards.go     the copies of arrays and strings
//
// The messages are HotSpot's. Misuse that the VM can survive gets a warning, and any other is fatal.

// A check is what surrounds one function.
type check struct {
	rules []rule
	// These say that it may be called with an exception pending, or that it tells C whether one is.
	afterException, reportsException bool
	runsJava                         bool // so C must ask for an exception next
	critical                         int  // what it adds to the number of open regions
	// body, if not nil, runs in place of the function's own, which it is given.
	body func(c call, own func(call) layout.Value) layout.Value
}

// addChecks gives each of JNI's own functions its check.
func (t functionTable) addChecks() {
	checks := newChecks()
	for i := range t {
		t[i].check = checks[t[i].name]
	}
}

// A checkTable holds the checks by the names of their functions.
type checkTable map[string]*check

// add gives the functions, whose names are separated by spaces, some rules.
func (t checkTable) add(names string, rules ...rule) {
	t.each(names, func(k *check) { k.rules = append(k.rules, rules...) })
}

func (t checkTable) each(names string, change func(*check)) {
	for name := range strings.FieldsSeq(names) {
		if t[name] == nil {
			t[name] = new(check)
		}
		change(t[name])
	}
}

// addLoan adds a function that lends C memory, and the one that takes it back.
func (t checkTable) addLoan(what string, size func(call) int, first rule) {
	t.add("Get"+what+" Release"+what, first)
	t["Get"+what].body = func(c call, own func(call) layout.Value) layout.Value { return c.lend(what, size, own) }
	t["Release"+what].body = func(c call, own func(call) layout.Value) layout.Value { return c.takeBack(what, own) }
	t["Release"+what].afterException = true
}

func variadic(name string) string { return name + " " + name + "V " + name + "A" }

func newChecks() checkTable {
	t := checkTable{}
	t.add("GetVersion EnsureLocalCapacity PushLocalFrame NewString GetJavaVM NewDirectByteBuffer")
	t.add("FindClass", isClassName(1))
	t.add("DefineClass", isReference(2))
	t.add("FromReflectedMethod FromReflectedField GetObjectClass", isObject(1))
	t.add("PopLocalFrame NewGlobalRef NewWeakGlobalRef MonitorEnter MonitorExit GetModule IsVirtualThread "+
		"GetDirectBufferAddress GetDirectBufferCapacity NewLocalRef IsSameObject GetObjectRefType", isReference(1))
	t.add("IsSameObject", isReference(2))
	t.add("GetSuperclass IsAssignableFrom", isAnyClass(1))
	t.add("IsAssignableFrom", isAnyClass(2))
	t.add("IsInstanceOf", isReference(1), isAnyClass(2))
	t.add("AllocObject GetMethodID GetStaticMethodID GetFieldID GetStaticFieldID RegisterNatives UnregisterNatives "+
		"ToReflectedMethod ToReflectedField ThrowNew "+variadic("NewObject"), isClass(1))
	t.add("ToReflectedMethod", isMemberMethod)
	t.add("Throw", isThrowable)
	t.add("ThrowNew", isThrowableClass)
	t.add("DeleteLocalRef", isDeletable(localRef, "Invalid local JNI handle passed to DeleteLocalRef"))
	t.add("DeleteGlobalRef", isDeletable(globalRef, "Invalid global JNI handle passed to DeleteGlobalRef"))
	t.add("DeleteWeakGlobalRef",
		isDeletable(weakGlobalRef, "Invalid weak global JNI handle passed to DeleteWeakGlobalRef"))
	t["DeleteLocalRef"].body = func(c call, _ func(call) layout.Value) layout.Value {
		c.ClearLocal(c.address(1))
		return 0
	}
	t.addMembers()
	t.addStringsAndArrays()

	const asking = "ExceptionOccurred ExceptionCheck ExceptionClear ExceptionDescribe FatalError"
	t.each(asking, func(k *check) { k.reportsException, k.afterException = true, true })
	t.each("PushLocalFrame PopLocalFrame DeleteLocalRef DeleteGlobalRef DeleteWeakGlobalRef IsSameObject MonitorExit",
		func(k *check) { k.afterException = true })
	t.each("GetPrimitiveArrayCritical GetStringCritical", func(k *check) { k.critical = 1 })
	t.each("ReleasePrimitiveArrayCritical ReleaseStringCritical", func(k *check) { k.critical = -1 })
	return t
}

func (t checkTable) addMembers() {
	for form, suffix := range formSuffixes {
		form := argumentForm(form)
		t.add("NewObject"+suffix, isCallOn(theClass, 2, form))
		for _, k := range []layout.Kind(resultKinds) {
			method := typeName(k) + "Method" + suffix
			t.add("Call"+method, isObject(1), isCallOn(theReceiver, 2, form))
			t.add("CallNonvirtual"+method, isObject(1), isClass(2), isCallOn(theReceiver, 3, form))
			t.add("CallStatic"+method, isClass(1), isCallOn(nothing, 2, form))
			t.each("Call"+method+" CallNonvirtual"+method+" CallStatic"+method, func(k *check) { k.runsJava = true })
		}
	}
	for _, k := range []layout.Kind(fieldKinds) {
		field := typeName(k) + "Field"
		t.add("Get"+field+" Set"+field, isInstanceField(k))
		t.add("GetStatic"+field+" SetStatic"+field, isClass(1), isStaticField(k))
	}
	t.add("SetObjectField SetStaticObjectField", isReference(3))
}

func (t checkTable) addStringsAndArrays() {
	units := func(c call) int { return 2 * (c.StringLength(c.object(1)) + 1) }
	t.add("NewStringUTF", isUTF8(1))
	t.add("GetStringLength GetStringUTFLength GetStringUTFLengthAsLong GetStringRegion GetStringUTFRegion", isString)
	t.addLoan("StringChars", units, isString)
	t.addLoan("StringCritical", units, isString)
	t.addLoan("StringUTFChars", func(c call) int { return len(c.ViewName(c.object(1))) + 1 }, isString)

	t.add("GetArrayLength", isArray)
	t.add("NewObjectArray", isClass(2), isReference(3))
	t.add("GetObjectArrayElement SetObjectArrayElement", isObjectArray)
	t.add("SetObjectArrayElement", isReference(3))
	t.addLoan("PrimitiveArrayCritical", call.arrayBytes, isPrimitiveArray)
	for _, k := range []layout.Kind(primitiveKinds) {
		name := typeName(k) + "Array"
		t.add("New" + name)
		t.add("Get"+name+"Region Set"+name+"Region", isArrayOf(k))
		t.addLoan(name+"Elements", call.arrayBytes, isArrayOf(k))
	}
}

// runChecked runs a function that has a check.
func (c call) runChecked(f *function) layout.Value {
	k, state := f.check, &c.Checked
	if c.address(0) != c.Addr() {
		c.fatal("Using JNIEnv in the wrong thread")
	}
	if state.CriticalRegions > 0 && k.critical == 0 {
		c.VM.Host.Print(c.Thread, "Warning: Calling other JNI functions in the scope of "+
			"Get/ReleasePrimitiveArrayCritical or Get/ReleaseStringCritical\n")
	}
	if !k.afterException && c.Failed() {
		c.warn("JNI call made with exception pending")
	}
	if k.reportsException || !k.afterException {
		if note := state.Unasked; note != 0 && c.TakeNote(note) && !k.reportsException {
			c.warn("JNI call made without checking exceptions when required to from " + state.UnaskedAfter)
		}
		state.Unasked = 0
	}

	inner := *f
	inner.body = func(c call) layout.Value {
		for _, rule := range k.rules {
			rule(c)
		}
		if k.body != nil {
			return k.body(c, f.body)
		}
		return f.body(c)
	}
	result := c.run(&inner)
	state.CriticalRegions = max(state.CriticalRegions+k.critical, 0)
	if k.runsJava {
		state.Unasked, state.UnaskedAfter = c.NewNote(), f.name
	}
	return result
}

func (c call) warn(message string) { c.Report("WARNING in native method: " + message) }

// require ends the VM with a message unless a condition holds.
func (c call) require(holds bool, message string) {
	if !holds {
		c.fatal(message)
	}
}
