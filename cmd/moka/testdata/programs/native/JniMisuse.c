#include "jnitest.h"

static JavaVM *vm;
static jobject stale, stale_argument;

// A method that returns need not ask whether its last call has thrown.
JNIEXPORT void JNICALL Java_JniMisuse_prepare(JNIEnv *env, jclass self, jobject argument) {
    stale_argument = argument;
    for (int i = 0; i < 20; i++) stale = J(NewLocalRef, self);
    J(CallStaticVoidMethod, self, J(GetStaticMethodID, self, "nothing", "()V"));
}

static void *use_unattached(void *others) {
    JNIEnv *env = others;
    J(GetVersion);
    return NULL;
}

static void *use_attached(void *others) {
    JNIEnv *own;
    VM(AttachCurrentThread, (void **)&own, NULL);
    return use_unattached(others);
}

static void warnings(JNIEnv *env, jclass class, jintArray ints) {
    jmethodID nothing = J(GetStaticMethodID, class, "nothing", "()V"), fail = J(GetStaticMethodID, class, "fail", "()V");
    J(CallStaticVoidMethodA, class, nothing, NULL);
    J(DeleteLocalRef, NULL);
    SAY("unasked");
    J(GetVersion), J(GetVersion);
    J(CallStaticVoidMethod, class, fail);
    J(ExceptionCheck);
    SAY("pending");
    J(GetArrayLength, ints);
    J(ExceptionClear);
    SAY("descriptor");
    J(FindClass, "Ljava/lang/String;");
}

JNIEXPORT void JNICALL Java_JniMisuse_misuse(JNIEnv *env, jobject self, jstring given, jintArray ints, jobjectArray objects) {
    const char *name = J(GetStringUTFChars, given, NULL);
    jclass class = J(GetObjectClass, self), string = J(GetObjectClass, given), integer = J(FindClass, "java/lang/Integer");
    jclass primitive = J(GetStaticObjectField, integer, J(GetStaticFieldID, integer, "TYPE", "Ljava/lang/Class;"));
    jfieldID number = J(GetFieldID, class, "number", "I"), shared = J(GetStaticFieldID, class, "shared", "I");
    jmethodID method = J(GetMethodID, class, "method", "()I"), nothing = J(GetStaticMethodID, class, "nothing", "()V");
    jobject global = J(NewGlobalRef, self), local = J(NewLocalRef, self);
    J(GetJavaVM, &vm);
    jmethodID equals = J(GetMethodID, class, "equals", "(Ljava/lang/Object;)Z");
    jweak weak = J(NewWeakGlobalRef, self);
    jint *elements = J(GetIntArrayElements, ints, NULL);
    jlong buffer;

#define CASE(wanted, ...) if (strcmp(name, #wanted) == 0) __VA_ARGS__;
    CASE(warnings, warnings(env, class, ints))
    CASE(wrong_thread, on_new_thread(use_attached, env))
    CASE(unattached_thread, on_new_thread(use_unattached, env))
    CASE(deleted_local, J(DeleteLocalRef, local), J(NewLocalRef, self), J(GetObjectClass, local))
    CASE(deleted_global, J(DeleteGlobalRef, global), J(GetObjectClass, global))
    CASE(stale_local, J(GetObjectClass, stale))
    CASE(null_object, J(GetObjectClass, NULL))
    CASE(local_as_global, J(DeleteGlobalRef, local))
    CASE(global_as_local, J(DeleteLocalRef, global))
    CASE(global_as_weak, J(DeleteWeakGlobalRef, global))
    CASE(null_class, J(GetMethodID, NULL, "method", "()I"))
    CASE(object_as_class, J(IsInstanceOf, self, self))
    CASE(primitive_class, J(AllocObject, primitive))
    CASE(bad_class_name, J(FindClass, "Overlong\xc1\x81"))
    CASE(throw_string, J(Throw, given))
    CASE(throw_new_string, J(ThrowNew, string, ""))
    CASE(not_string, J(GetStringLength, self))
    CASE(not_array, J(GetArrayLength, self))
    CASE(not_object_array, J(GetObjectArrayElement, ints, 0))
    CASE(not_primitive_array, J(GetPrimitiveArrayCritical, objects, NULL))
    CASE(wrong_elements, J(GetLongArrayRegion, ints, 0, 1, &buffer))
    CASE(static_as_instance, J(GetIntField, self, shared))
    CASE(instance_as_static, J(GetStaticIntField, class, number))
    CASE(wrong_field, J(GetIntField, J(AllocObject, J(GetSuperclass, class)), number))
    CASE(wrong_static_field, J(GetStaticIntField, string, shared))
    CASE(field_type, J(SetLongField, self, number, 1))
    CASE(static_field_type, J(GetStaticObjectField, class, shared))
    CASE(wrong_receiver, J(CallIntMethod, given, method))
    CASE(wrong_class, J(CallStaticVoidMethod, string, nothing))
    CASE(wrong_nonvirtual_class, J(CallNonvirtualIntMethod, self, string, method))
    CASE(static_as_virtual, J(CallVoidMethod, self, nothing))
    CASE(deleted_argument, J(DeleteLocalRef, local), J(CallBooleanMethod, self, equals, local))
    CASE(deleted_weak, J(DeleteWeakGlobalRef, weak), J(NewLocalRef, weak))
    CASE(stale_argument, J(GetObjectClass, stale_argument))
    CASE(wild_reference, J(GetObjectClass, (jobject)&buffer))
    CASE(bad_utf8, J(NewStringUTF, "\xff"))
    CASE(in_critical, J(GetPrimitiveArrayCritical, ints, NULL), J(GetVersion))
    CASE(overrun, elements[2] = 1, J(ReleaseIntArrayElements, ints, elements, 0))
    CASE(critical_underrun, elements = J(GetPrimitiveArrayCritical, ints, NULL), elements[-1] = 1,
         J(ReleasePrimitiveArrayCritical, ints, elements, 0))
    CASE(string_overrun, strcat((char *)name, "!"), J(ReleaseStringUTFChars, given, name))
    CASE(released_twice, J(ReleaseIntArrayElements, ints, elements, 0), J(ReleaseIntArrayElements, ints, elements, 0))
    CASE(wrong_release, J(ReleaseStringChars, given, (const jchar *)name))
    CASE(wrong_array, J(ReleaseIntArrayElements, J(NewIntArray, 1), elements, 0))
    CASE(bad_mode, J(ReleaseIntArrayElements, ints, elements, 3))
    CASE(null_method, J(CallIntMethod, self, NULL))
    J(FatalError, "nothing else has been fatal");
}
