#include "jnitest.h"

#define NATIVE(name, ...) JNIEXPORT void JNICALL Java_JniFunctions_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)
#define HOT 450 // so many calls have a method compiled, and then reach it by another path
#define STRING "Ljava/lang/String;"
#define OBJECT "Ljava/lang/Object;"

static JavaVM *vm;
static jclass base, derived, string;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *given, void *reserved) {
    JNIEnv *env;
    vm = given;
    REQUIRE(VM(GetEnv, (void **)&env, JNI_VERSION_24) == JNI_OK);
    base = J(NewGlobalRef, J(FindClass, "JniFunctions$Base"));
    derived = J(NewGlobalRef, J(FindClass, "JniFunctions$Derived"));
    string = J(NewGlobalRef, J(FindClass, "java/lang/String"));
    return JNI_VERSION_24;
}

static jobject new_derived(JNIEnv *env) { return J(NewObject, derived, J(GetMethodID, derived, "<init>", "()V")); }

static jclass int_class(JNIEnv *env) {
    jclass integer = J(FindClass, "java/lang/Integer");
    return J(GetStaticObjectField, integer, J(GetStaticFieldID, integer, "TYPE", "Ljava/lang/Class;"));
}

NATIVE(classes, jobject loader, jbyteArray file) {
    SHOW(J(GetVersion));
    SHOW_OBJECT(J(FindClass, "[[I"));
    SHOW_OBJECT(J(FindClass, "[LJniFunctions$Lazy;"));
    SHOW_OBJECT(J(FindClass, "JniFunctions$Lazy"));
    SHOW_OBJECT(J(FindClass, "JniFunctions$Broken"));
    SHOW_OBJECT(J(FindClass, "JniFunctions$Broken"));
    SHOW_OBJECT(J(FindClass, "no/Such"));
    SHOW_OBJECT(J(FindClass, "[Lno/Such;"));
    SHOW_OBJECT(J(FindClass, "java.lang.String"));
    SHOW_OBJECT(J(FindClass, "I"));
    SHOW_OBJECT(J(FindClass, "[V"));
    SHOW_OBJECT(J(FindClass, NULL));

    jclass named = J(FindClass, "JniFunctions$Named"), object = J(FindClass, "java/lang/Object");
    jclass ints = J(FindClass, "[I"), primitive = int_class(env);
    SHOW_OBJECT(J(GetSuperclass, derived));
    SHOW_OBJECT(J(GetSuperclass, object));
    SHOW_OBJECT(J(GetSuperclass, named));
    SHOW_OBJECT(J(GetSuperclass, ints));
    SHOW_OBJECT(J(GetSuperclass, primitive));
    SHOW(J(IsAssignableFrom, derived, named));
    SHOW(J(IsAssignableFrom, base, derived));
    SHOW(J(IsAssignableFrom, named, object));
    SHOW(J(IsAssignableFrom, ints, object));
    SHOW(J(IsAssignableFrom, primitive, primitive));
    SHOW(J(IsAssignableFrom, primitive, object));
    SHOW(J(IsInstanceOf, new_derived(env), named));
    SHOW(J(IsInstanceOf, new_derived(env), string));
    SHOW(J(IsInstanceOf, new_derived(env), primitive));
    SHOW(J(IsInstanceOf, NULL, string));
    SHOW_OBJECT(J(GetObjectClass, new_derived(env)));
    SHOW_OBJECT(J(GetObjectClass, J(NewLongArray, 0)));
    SHOW_OBJECT(J(GetObjectClass, self));
    SHOW_OBJECT(J(GetModule, string));
    SHOW_OBJECT(J(GetModule, ints));
    SHOW_OBJECT(J(GetModule, NULL));
    SHOW_OBJECT(J(GetModule, loader));
    SHOW_OBJECT(J(AllocObject, derived));
    SHOW_OBJECT(J(AllocObject, base));
    SHOW_OBJECT(J(AllocObject, named));
    SHOW_OBJECT(J(AllocObject, ints));
    SHOW_OBJECT(J(AllocObject, J(GetObjectClass, self)));

    jsize size = J(GetArrayLength, file);
    jbyte *bytes = J(GetByteArrayElements, file, NULL);
    SHOW_OBJECT(J(DefineClass, "Other", loader, bytes, size));
    SHOW_OBJECT(J(DefineClass, "JniFunctions$Defined", loader, bytes, 20));
    SHOW_OBJECT(J(DefineClass, NULL, loader, bytes, size));
    SHOW_OBJECT(J(DefineClass, "JniFunctions$Defined", NULL, bytes, size));
    SHOW_OBJECT(J(DefineClass, "JniFunctions$Defined", NULL, bytes, size));
    J(ReleaseByteArrayElements, file, bytes, JNI_ABORT);
}

NATIVE(members, jobject field) {
    jclass named = J(FindClass, "JniFunctions$Named"), ints = J(FindClass, "[I");
    SHOW(J(GetMethodID, derived, "none", "()V") != NULL);
    SHOW(J(GetMethodID, derived, "same", "(I)I") != NULL);
    SHOW(J(GetMethodID, named, "<init>", "()V") != NULL);
    SHOW(J(GetMethodID, named, "hashCode", "()I") != NULL);
    SHOW(J(GetMethodID, ints, "hashCode", "()I") != NULL);
    SHOW(J(GetStaticMethodID, derived, "echo", "(I)I") != NULL);
    SHOW(J(GetStaticMethodID, derived, "same", "(I)I") == J(GetStaticMethodID, base, "same", "(I)I"));
    SHOW(J(GetFieldID, derived, "I", "J") != NULL);
    SHOW(J(GetFieldID, derived, "sI", "I") != NULL);
    SHOW(J(GetFieldID, ints, "length", "I") != NULL);
    SHOW(J(GetStaticFieldID, derived, "I", "I") != NULL);
    SHOW_OBJECT(J(GetStaticObjectField, derived, J(GetStaticFieldID, derived, "CONSTANT", STRING)));

    jmethodID method = J(GetMethodID, derived, "greeting", "()" STRING);
    jmethodID constructor = J(GetMethodID, derived, "<init>", "(I)V");
    jfieldID inherited = J(GetFieldID, derived, "D", "D");
    SHOW_OBJECT(J(ToReflectedMethod, derived, method, JNI_FALSE));
    SHOW_OBJECT(J(ToReflectedMethod, derived, constructor, JNI_FALSE));
    SHOW_OBJECT(J(ToReflectedField, derived, inherited, JNI_FALSE));
    SHOW_OBJECT(J(ToReflectedField, base, J(FromReflectedField, field), JNI_TRUE));
    SHOW(J(FromReflectedMethod, J(ToReflectedMethod, derived, method, JNI_FALSE)) == method);
    SHOW(J(FromReflectedMethod, J(ToReflectedMethod, derived, constructor, JNI_FALSE)) == constructor);
    SHOW(J(FromReflectedField, J(ToReflectedField, derived, inherited, JNI_FALSE)) == inherited);
}

// require_ran checks whose method the last call has reached.
static void require_ran(JNIEnv *env, const char *whose) {
    REQUIRE(!J(ExceptionCheck));
    jfieldID ran = J(GetStaticFieldID, base, "ran", STRING);
    REQUIRE(strcmp(text(env, J(GetStaticObjectField, base, ran)), whose) == 0);
    J(SetStaticObjectField, base, ran, NULL);
}

// Each call is made in its three forms. IS says whether it has passed the value on.
#define CALLS(Type, type, member, value, instance_method, static_method, descriptor, IS) \
    static void call_##Type##_with_list(JNIEnv *env, jobject object, type v, jmethodID m, jmethodID s, ...) { \
        va_list list; \
        va_start(list, s); \
        IS(J(Call##Type##MethodV, object, m, list), v, "Derived"); \
        va_end(list); \
        va_start(list, s); \
        IS(J(CallNonvirtual##Type##MethodV, object, base, m, list), v, "Base"); \
        va_end(list); \
        va_start(list, s); \
        IS(J(CallStatic##Type##MethodV, base, s, list), v, "static"); \
        va_end(list); \
    } \
    static void call_##Type(JNIEnv *env, jobject object) { \
        type v = value; \
        jmethodID m = J(GetMethodID, base, instance_method, descriptor); \
        jmethodID s = J(GetStaticMethodID, base, static_method, descriptor); \
        jvalue array[1]; \
        memset(array, 0xa6, sizeof array); \
        array[0].member = v; \
        IS(J(Call##Type##Method, object, m, v), v, "Derived"); \
        IS(J(Call##Type##MethodA, object, m, array), v, "Derived"); \
        IS(J(CallNonvirtual##Type##Method, object, base, m, v), v, "Base"); \
        IS(J(CallNonvirtual##Type##MethodA, object, base, m, array), v, "Base"); \
        IS(J(CallStatic##Type##Method, base, s, v), v, "static"); \
        IS(J(CallStatic##Type##MethodA, base, s, array), v, "static"); \
        call_##Type##_with_list(env, object, v, m, s, v); \
    }
#define IS_EQUAL(call, v, whose) (REQUIRE((call) == (v)), require_ran(env, whose))
#define IS_SAME(call, v, whose) ({ jobject r = (call); require_ran(env, whose); REQUIRE(J(IsSameObject, r, v)); })
#define IS_KEPT(call, v, whose) ({ \
    jfieldID kept = J(GetStaticFieldID, base, "sI", "I"); \
    J(SetStaticIntField, base, kept, 0); \
    (call), require_ran(env, whose); \
    REQUIRE(J(GetStaticIntField, base, kept) == (v)); \
})
#define PRIMITIVE_CALLS(Type, type, D, member, value) CALLS(Type, type, member, value, "echo", "same", "(" D ")" D, IS_EQUAL)
EACH_PRIMITIVE(PRIMITIVE_CALLS)
CALLS(Object, jobject, l, object, "echo", "same", "(" OBJECT ")" OBJECT, IS_SAME)
CALLS(Void, jint, i, 77, "take", "keep", "(I)V", IS_KEPT)

static jobject new_with_list(JNIEnv *env, double skipped, jmethodID constructor, ...) {
    va_list list;
    va_start(list, constructor);
    jobject made = J(NewObjectV, derived, constructor, list);
    va_end(list);
    return made;
}

static jboolean ask_with_list(JNIEnv *env, double skipped, jmethodID method, ...) {
    va_list list;
    va_start(list, method);
    jboolean answer = J(CallStaticBooleanMethodV, base, method, list);
    va_end(list);
    return answer;
}

NATIVE(calls) {
    jobject object = new_derived(env);
#define RUN_CALLS(Type, ...) call_##Type(env, object);
    for (int round = 0; round < HOT / 3; round++) {
        EACH_PRIMITIVE(RUN_CALLS)
        call_Object(env, object);
        call_Void(env, object);
    }

    // More arguments of each class than there are registers.
    jmethodID many = J(GetMethodID, derived, "<init>", "(ZBCSIJFD" OBJECT "FDFDFDFDB" OBJECT "J)V");
#define MANY 1, -2, 0xff03, -4, 5, -6LL << 40, 7.5f, 8.5, string, 9.5f, 10.5, 11.5f, 12.5, 13.5f, 14.5, 15.5f, 16.5, -17, NULL, 18LL
    jvalue array[] = {
        {.z = 1}, {.b = -2}, {.c = 0xff03}, {.s = -4}, {.i = 5}, {.j = -6LL << 40}, {.f = 7.5f}, {.d = 8.5}, {.l = string},
        {.f = 9.5f}, {.d = 10.5}, {.f = 11.5f}, {.d = 12.5}, {.f = 13.5f}, {.d = 14.5}, {.f = 15.5f}, {.d = 16.5},
        {.b = -17}, {.l = NULL}, {.j = 18},
    };
    SHOW_OBJECT(J(NewObject, derived, many, MANY));
    SHOW_OBJECT(new_with_list(env, 0.25, many, MANY));
    SHOW_OBJECT(J(NewObjectA, derived, many, array));
    jobject blank = J(AllocObject, derived);
    DO(J(CallNonvirtualVoidMethod, blank, derived, many, MANY));
    SHOW_OBJECT(blank);
    jmethodID all = J(GetStaticMethodID, base, "all", "(ZBCSIJFD" OBJECT "FDFDFDFDB" OBJECT "J)Z");
    jmethodID fail = J(GetStaticMethodID, base, "fail", "()J");
    for (int round = 0; round < HOT; round++) {
        REQUIRE(J(CallStaticBooleanMethod, base, all, MANY) && !J(ExceptionCheck));
        REQUIRE(J(CallStaticBooleanMethodA, base, all, array) && !J(ExceptionCheck));
        REQUIRE(ask_with_list(env, 0.25, all, MANY) && !J(ExceptionCheck));
        REQUIRE(J(CallStaticLongMethod, base, fail) == 0 && J(ExceptionCheck));
        J(ExceptionClear);
    }
    DO(J(CallVoidMethod, blank, J(GetMethodID, derived, "<init>", "()V")));
    SHOW_OBJECT(blank);
    SHOW_OBJECT(J(NewObject, derived, J(GetMethodID, derived, "<init>", "(I)V"), 3));
    SHOW_OBJECT(J(NewObject, base, J(GetMethodID, base, "<init>", "()V")));
    jmethodID from_chars = J(GetMethodID, string, "<init>", "([C)V");
    SHOW(J(GetStringLength, J(NewObject, string, from_chars, J(NewCharArray, 3))));

    jclass named = J(FindClass, "JniFunctions$Named");
    SHOW_OBJECT(J(CallObjectMethod, object, J(GetMethodID, named, "name", "()" STRING)));
    SHOW_OBJECT(J(CallObjectMethod, object, J(GetMethodID, base, "name", "()" STRING)));
    SHOW_OBJECT(J(CallObjectMethod, object, J(GetMethodID, named, "greeting", "()" STRING)));
    SHOW_OBJECT(J(CallObjectMethod, object, J(GetMethodID, named, "toString", "()" STRING)));
    SHOW_OBJECT(J(CallObjectMethod, object, J(GetMethodID, base, "secret", "()" STRING)));
    SHOW(J(CallNonvirtualIntMethod, object, base, J(GetMethodID, base, "missing", "()I")));
    SHOW(J(CallStaticLongMethod, base, J(GetStaticMethodID, base, "fail", "()J")));
    SHOW(J(CallStaticBooleanMethod, base, J(GetStaticMethodID, base, "same", "(Z)Z"), 2));
    SHOW(J(CallStaticByteMethod, base, J(GetStaticMethodID, base, "same", "(B)B"), 0x1ff));
    jobject ints = J(NewIntArray, 5);
    jobject clone = J(CallObjectMethod, ints, J(GetMethodID, J(GetObjectClass, ints), "clone", "()" OBJECT));
    REQUIRE(!J(ExceptionCheck));
    SHOW(J(GetArrayLength, clone));
}

NATIVE(fields) {
    jobject object = new_derived(env);
#define FIELDS(Type, type, D, member, value) { \
        jfieldID field = J(GetFieldID, derived, D, D), shared = J(GetStaticFieldID, derived, "s" D, D); \
        J(Set##Type##Field, object, field, value); \
        J(SetStatic##Type##Field, derived, shared, value); \
        REQUIRE(J(Get##Type##Field, object, field) == (value)); \
        REQUIRE(J(GetStatic##Type##Field, derived, shared) == (value)); \
    }
    EACH_PRIMITIVE(FIELDS)
    jfieldID field = J(GetFieldID, base, "L", OBJECT), shared = J(GetStaticFieldID, base, "sL", OBJECT);
    SHOW(J(GetObjectField, object, field) == NULL);
    J(SetObjectField, object, field, J(NewStringUTF, "field"));
    J(SetStaticObjectField, base, shared, J(NewStringUTF, "static"));
    SHOW_OBJECT(J(GetObjectField, object, field));
    SHOW_OBJECT(J(CallObjectMethod, object, J(GetMethodID, base, "fields", "()" STRING)));
    SHOW_OBJECT(J(CallStaticObjectMethod, base, J(GetStaticMethodID, base, "statics", "()" STRING)));

    field = J(GetFieldID, base, "Z", "Z"), shared = J(GetStaticFieldID, base, "sZ", "Z");
    SHOW((J(SetBooleanField, object, field, 2), J(GetBooleanField, object, field)));
    SHOW((J(SetStaticBooleanField, base, shared, 2), J(GetStaticBooleanField, base, shared)));
}

static void show_bytes(const char *what, const void *bytes, size_t size) {
    printf("%s:", what);
    for (size_t i = 0; i < size; i++) printf(" %02x", ((const unsigned char *)bytes)[i]);
    SAY("");
}

static void show_string(JNIEnv *env, jstring s) {
    jsize length = J(GetStringLength, s), size = J(GetStringUTFLength, s);
    REQUIRE(J(GetStringUTFLengthAsLong, s) == size);
    jboolean is_copy = 7;
    const char *utf = J(GetStringUTFChars, s, &is_copy);
    REQUIRE(is_copy == JNI_TRUE);
    const jchar *units = J(GetStringChars, s, NULL);
    show_bytes("UTF-8", utf, size + 1);
    show_bytes("UTF-16", units, 2 * length);
    REQUIRE(J(GetStringLength, J(NewStringUTF, utf)) == length);
    const jchar *critical = J(GetStringCritical, s, NULL);
    REQUIRE(memcmp(critical, units, 2 * length) == 0);
    J(ReleaseStringCritical, s, critical);
    J(ReleaseStringChars, s, units);
    J(ReleaseStringUTFChars, s, utf);
}

NATIVE(strings) {
    const jchar wide[] = {'a', 0, 0xe9, 0x20ac, 0xd83d, 0xde00, 0xd800};
    jstring s = J(NewString, wide, 7), narrow = J(NewString, wide, 3);
    show_string(env, s);
    show_string(env, narrow);
    show_string(env, J(NewString, NULL, 0));
    show_string(env, J(NewStringUTF, "plain text, longer than a word or two"));
    show_string(env, J(NewStringUTF, "\xc0\x80\xc3\xa9\xed\xa0\xbd\xed\xb8\x80"));
    SHOW_OBJECT(J(NewStringUTF, NULL));
    jmethodID equals = J(GetMethodID, string, "equals", "(" OBJECT ")Z");
    SHOW(J(CallBooleanMethod, narrow, equals, J(NewStringUTF, "a\xc0\x80\xc3\xa9")));

    jchar units[4];
    char utf[12];
#define REGIONS(s, start, length) \
    memset(units, 0x55, sizeof units), memset(utf, 0x55, sizeof utf); \
    DO(J(GetStringRegion, s, start, length, units)); \
    DO(J(GetStringUTFRegion, s, start, length, utf)); \
    show_bytes("units", units, sizeof units), show_bytes("bytes", utf, sizeof utf);
    REGIONS(s, 1, 3)
    REGIONS(narrow, 1, 2)
    REGIONS(s, 7, 0)
    REGIONS(s, 6, 2)
    REGIONS(s, -1, 1)
    REGIONS(s, 1, -1)
    REGIONS(s, 1, INT32_MAX)
}

#define ARRAYS(Type, type, D, member, value) \
    static void use_##Type##_array(JNIEnv *env, jsize length) { \
        type##Array array = J(New##Type##Array, length); \
        REQUIRE(J(GetArrayLength, array) == length); \
        type *buffer = calloc(length, sizeof(type)), last; \
        buffer[0] = buffer[length - 3] = value; \
        J(Set##Type##ArrayRegion, array, 1, length - 2, buffer); \
        J(Get##Type##ArrayRegion, array, 0, length, buffer); \
        REQUIRE(buffer[0] == 0 && buffer[1] == (value) && buffer[length - 2] == (value) && buffer[length - 1] == 0); \
        for (jint mode = JNI_ABORT; mode >= 0; mode--) { \
            jboolean is_copy = 7; \
            type *elements = J(Get##Type##ArrayElements, array, &is_copy); \
            REQUIRE(is_copy == JNI_TRUE && memcmp(elements, buffer, (length - 1) * sizeof(type)) == 0); \
            type before = elements[length - 1], after = before ? 0 : value; \
            elements[length - 1] = after; \
            J(Release##Type##ArrayElements, array, elements, mode); \
            J(Get##Type##ArrayRegion, array, length - 1, 1, &last); \
            REQUIRE(last == (mode == JNI_ABORT ? before : after)); \
            if (mode == JNI_COMMIT) J(Release##Type##ArrayElements, array, elements, JNI_ABORT); \
        } \
        type *critical = J(GetPrimitiveArrayCritical, array, NULL); \
        REQUIRE(critical[1] == (value)); \
        critical[length - 1] = value; \
        J(ReleasePrimitiveArrayCritical, array, critical, 0); \
        J(Get##Type##ArrayRegion, array, length - 1, 1, &last); \
        REQUIRE(last == (value)); \
        free(buffer); \
        array = J(New##Type##Array, 0); \
        REQUIRE((buffer = J(Get##Type##ArrayElements, array, NULL)) != NULL); \
        J(Release##Type##ArrayElements, array, buffer, 0); \
    }
EACH_PRIMITIVE(ARRAYS)

NATIVE(arrays) {
#define RUN_ARRAYS(Type, ...) use_##Type##_array(env, 5), use_##Type##_array(env, 270000);
    EACH_PRIMITIVE(RUN_ARRAYS)
    jint buffer[4] = {0};
    jintArray ints = J(NewIntArray, 3);
    DO(J(GetIntArrayRegion, ints, 3, 0, NULL));
    DO(J(GetIntArrayRegion, ints, 4, 0, buffer));
    DO(J(GetIntArrayRegion, ints, -1, 1, buffer));
    DO(J(GetIntArrayRegion, ints, 0, -1, buffer));
    DO(J(GetIntArrayRegion, ints, 0, 4, buffer));
    DO(J(SetIntArrayRegion, ints, 2, 2, buffer));
    DO(J(SetIntArrayRegion, ints, INT32_MAX, 2, buffer));
    DO(J(SetIntArrayRegion, ints, INT32_MIN, 0, buffer));
    SHOW_OBJECT(J(NewIntArray, -1));
    SHOW_OBJECT(J(NewLongArray, INT32_MAX));
    SHOW_OBJECT(J(NewObjectArray, -2, string, NULL));

    jobjectArray strings = J(NewObjectArray, 3, string, J(NewStringUTF, "first"));
    SHOW_OBJECT(J(GetObjectClass, strings));
    DO(J(SetObjectArrayElement, strings, 0, NULL));
    DO(J(SetObjectArrayElement, strings, 1, J(NewStringUTF, "second")));
    for (jsize i = -1; i <= 3; i++) SHOW_OBJECT(J(GetObjectArrayElement, strings, i));
    DO(J(SetObjectArrayElement, strings, 3, NULL));
    DO(J(SetObjectArrayElement, strings, 2, ints));
    DO(J(SetObjectArrayElement, J(NewObjectArray, 1, J(GetObjectClass, strings), NULL), 0, self));
    DO(J(SetObjectArrayElement, J(NewObjectArray, 1, J(GetObjectClass, ints), ints), 0, strings));
}

NATIVE(exceptions) {
    jclass state = J(FindClass, "java/lang/IllegalStateException"), silent = J(FindClass, "JniFunctions$Silent");
    SHOW(J(ThrowNew, state, "caf\xc3\xa9"));
    SHOW(J(ThrowNew, state, NULL));
    SHOW(J(Throw, J(AllocObject, state)));
    J(ThrowNew, silent, "it has no constructor for this");
    jthrowable thrown = J(ExceptionOccurred);
    J(ExceptionClear);
    SHOW_OBJECT(J(GetObjectClass, thrown));
    J(ExceptionDescribe);
    J(ThrowNew, silent, NULL);
    J(ExceptionDescribe);
    SHOW(J(ExceptionCheck));

    // What may be called while one is pending leaves it so.
    jintArray ints = J(NewIntArray, 1);
    jstring s = J(NewStringUTF, "s");
    jint *elements = J(GetIntArrayElements, ints, NULL);
    const char *chars = J(GetStringUTFChars, s, NULL);
    jobject global = J(NewGlobalRef, s), weak = J(NewWeakGlobalRef, s);
    J(MonitorEnter, s);
    J(ThrowNew, state, "pending");
    elements[0] = 9;
    J(ReleaseIntArrayElements, ints, elements, 0);
    J(ReleaseStringUTFChars, s, chars);
    REQUIRE(J(MonitorExit, s) == JNI_OK && J(PushLocalFrame, 1) == JNI_OK);
    jobject survivor = J(PopLocalFrame, global);
    J(DeleteGlobalRef, global), J(DeleteWeakGlobalRef, weak), J(DeleteLocalRef, s);
    SHOW(J(ExceptionCheck));
    SHOW_OBJECT(survivor);
    jint first;
    SHOW((J(GetIntArrayRegion, ints, 0, 1, &first), first));
}

NATIVE(references, jobject argument) {
    jobject local = J(NewLocalRef, argument), global = J(NewGlobalRef, local), weak = J(NewWeakGlobalRef, global);
    SHOW(J(GetObjectRefType, argument));
    SHOW(J(GetObjectRefType, self));
    SHOW(J(GetObjectRefType, local));
    SHOW(J(GetObjectRefType, global));
    SHOW(J(GetObjectRefType, weak));
    SHOW(J(GetObjectRefType, NULL));
    SHOW(J(IsSameObject, weak, argument));
    SHOW(J(IsSameObject, global, self));
    SHOW(J(IsSameObject, global, NULL));
    SHOW(J(IsSameObject, NULL, NULL));
    SHOW(J(NewLocalRef, NULL) == NULL && J(NewGlobalRef, NULL) == NULL && J(NewWeakGlobalRef, NULL) == NULL);
    J(DeleteLocalRef, NULL), J(DeleteGlobalRef, NULL), J(DeleteWeakGlobalRef, NULL);
    J(DeleteLocalRef, local), J(DeleteLocalRef, argument), J(DeleteWeakGlobalRef, weak);
    SHOW_OBJECT(global);
    J(DeleteGlobalRef, global);
    SHOW(J(EnsureLocalCapacity, 1000));
    SHOW(J(EnsureLocalCapacity, 1 << 20));
    SHOW(J(PushLocalFrame, 1 << 20));
    SHOW(J(PushLocalFrame, 4));
    SHOW(J(PushLocalFrame, 0));
    SHOW_OBJECT(J(PopLocalFrame, J(PopLocalFrame, J(NewStringUTF, "kept"))));
    SHOW(J(PushLocalFrame, 4));
    SHOW_OBJECT(J(PopLocalFrame, NULL));
}

static void *attach_daemon(void *unused) {
    JNIEnv *env;
    REQUIRE(VM(AttachCurrentThreadAsDaemon, (void **)&env, NULL) == JNI_OK);
    SHOW_OBJECT(J(NewStringUTF, "on a thread of C's"));
    REQUIRE(VM(DetachCurrentThread) == JNI_OK);
    return NULL;
}

static void JNICALL finish(JNIEnv *env, jclass self) {
    note(env_called, offsetof(struct JNINativeInterface_, FatalError));
    for (size_t slot = 4; slot < sizeof env_called; slot++) {
        if (!env_called[slot]) SAY("JNIEnv's function %zu has not been called", slot), _Exit(3);
    }
    for (size_t slot = 3; slot < sizeof vm_called; slot++) {
        if (!vm_called[slot]) SAY("JavaVM's function %zu has not been called", slot), _Exit(3);
    }
    J(FatalError, "every function has been called");
}

NATIVE(others, jobject direct, jobject heap, jobject view, jobject platform, jobject virtual) {
    static char memory[16];
    jobject made = J(NewDirectByteBuffer, memory, sizeof memory);
    SHOW_OBJECT(made);
    SHOW(J(GetDirectBufferAddress, made) == memory);
    SHOW_OBJECT(J(NewDirectByteBuffer, NULL, 0));
    SHOW_OBJECT(J(NewDirectByteBuffer, memory, -1));
    SHOW_OBJECT(J(NewDirectByteBuffer, memory, 1LL << 31));
    SHOW(((char *)J(GetDirectBufferAddress, direct))[8]);
    SHOW(((char *)J(GetDirectBufferAddress, view))[0]);
    SHOW(J(GetDirectBufferAddress, heap) == NULL);
    SHOW(J(GetDirectBufferAddress, self) == NULL);
    SHOW(J(GetDirectBufferCapacity, direct));
    SHOW(J(GetDirectBufferCapacity, view));
    SHOW(J(GetDirectBufferCapacity, heap));

    SHOW(J(IsVirtualThread, platform));
    SHOW(J(IsVirtualThread, virtual));
    SHOW(J(IsVirtualThread, heap));
    SHOW(J(IsVirtualThread, NULL));
    SHOW(J(MonitorEnter, heap));
    SHOW(J(MonitorExit, heap));
    SHOW(J(MonitorExit, heap));
    SHOW(J(MonitorEnter, NULL));
    SHOW(J(MonitorExit, NULL));

    JavaVM *found;
    JNIEnv *own;
    SHOW(J(GetJavaVM, &found) == JNI_OK && found == vm);
    SHOW(VM(GetEnv, (void **)&own, JNI_VERSION_1_1) == JNI_OK && own == env);
    SHOW(VM(GetEnv, (void **)&own, 0x00170000) == JNI_EVERSION && own == NULL);
    SHOW(VM(AttachCurrentThread, (void **)&own, NULL) == JNI_OK && own == env);
    SHOW(VM(DetachCurrentThread));
    SHOW(VM(DestroyJavaVM));
    on_new_thread(attach_daemon, NULL);

    SHOW(J(UnregisterNatives, self));
    SHOW(J(RegisterNatives, self, &(JNINativeMethod){"finish", "()V", finish}, 1));
}
