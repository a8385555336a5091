#include "jnitest.h"

#include <sched.h>

#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_JniLinking_##name(JNIEnv *env, jobject self, ##__VA_ARGS__)

NATIVE(jint, under_1score) { return 1; }
NATIVE(jint, dollar_00024_000e9) { return 2; }
NATIVE(jint, overloaded__) { return 3; }
NATIVE(jint, overloaded___3_3I) { return 4; }
NATIVE(jint, overloaded__Ljava_lang_String_2J) { return 5; }
NATIVE(jint, shortFirst) { return 6; }
NATIVE(jint, shortFirst__I) { return -6; }
NATIVE(jint, 00024In_1ner_method) { return 7; }

NATIVE(jstring, mixed, jboolean z, jbyte b, jchar c, jshort s, jint i, jlong j, jfloat f, jdouble d, jobject o, jfloat f2,
       jdouble d2, jfloat f3, jdouble d3, jfloat f4, jdouble d4, jfloat f5, jdouble d5, jbyte b2, jobject none, jchar c2,
       jobject o2, jshort s2, jlong j2, jfloat f6) {
    char line[512];
    REQUIRE((uintptr_t)__builtin_frame_address(0) % 16 == 0);
    snprintf(line, sizeof line, "%d %d %d %d %d %ld %g %g %s %g %g %g %g %g %g %g %g %d %d %d %d %d %ld %g", z, b, c, s, i, j,
             f, d, text(env, o), f2, d2, f3, d3, f4, d4, f5, d5, b2, none == NULL, c2, J(IsSameObject, o2, self), s2, j2, f6);
    return J(NewStringUTF, line);
}

NATIVE(jdouble, sum, jint a, jdouble b, jlong c, jfloat d, jint e, jdouble f, jlong g, jfloat h, jint i, jdouble j, jlong k,
       jfloat l, jint m, jdouble n, jlong o, jfloat p, jint q, jdouble r, jlong s, jfloat t) {
    double all[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t}, total = 0;
    for (int place = 0; place < 20; place++) total += all[place] * (place + 1);
    return total;
}

NATIVE(jfloat, half, jfloat f) { return f / 2; }
NATIVE(jobject, same, jobject o) { return o; }

static void throw_state(JNIEnv *env, const char *message) {
    J(ThrowNew, J(FindClass, "java/lang/IllegalStateException"), message);
}

NATIVE(jobject, throwAndReturn) {
    throw_state(env, "the result does not count");
    return self;
}

NATIVE(jboolean, holds, jobject lock, jboolean then_throw) {
    jclass thread = J(FindClass, "java/lang/Thread");
    jboolean held = J(CallStaticBooleanMethod, thread, J(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z"), lock);
    if (!J(ExceptionCheck) && then_throw) throw_state(env, "with the lock");
    return held;
}

NATIVE(void, increment) {
    jfieldID counter = J(GetStaticFieldID, self, "counter", "I");
    jint before = J(GetStaticIntField, self, counter);
    if (before % 200 == 0) sched_yield();
    J(SetStaticIntField, self, counter, before + 1);
}

static jint hundred(void) { return 100; }
static jint thousand(void) { return 1000; }
static jlong identity(JNIEnv *env, jclass self, jlong bits) { return bits; }

NATIVE(jint, register, jstring name, jstring descriptor, jint which) {
    void *functions[] = {NULL, hundred, thousand};
    JNINativeMethod method = {strdup(text(env, name)), strdup(text(env, descriptor)), functions[which]};
    jint status = J(RegisterNatives, self, &method, 1);
    REQUIRE((status == JNI_OK) == !J(ExceptionCheck));
    free(method.name), free(method.signature);
    return status;
}

NATIVE(void, unregister) { REQUIRE(J(UnregisterNatives, self) == JNI_OK); }

static jweak found_on_load;

NATIVE(jclass, 00024Plugin_foundOnLoad) { return found_on_load; }
NATIVE(jclass, 00024Plugin_foundNow) { return J(FindClass, "JniLinking$Plugin"); }

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    enum { REGISTER, SUCCEED, THROW, FAIL, WANT_TOO_MUCH };
    JNINativeMethod narrow[] = {
        {"asBoolean", "(J)Z", identity}, {"asByte", "(J)B", identity}, {"asChar", "(J)C", identity},
        {"asShort", "(J)S", identity}, {"asInt", "(J)I", identity},
    };
    JNIEnv *env;
    REQUIRE(VM(GetEnv, (void **)&env, JNI_VERSION_1_6) == JNI_OK);
    jclass main = J(FindClass, "JniLinking");
    switch (J(GetStaticIntField, main, J(GetStaticFieldID, main, "onLoad", "I"))) {
    case REGISTER:
        REQUIRE(J(RegisterNatives, main, narrow, 5) == JNI_OK);
        break;
    case SUCCEED:
        SAY("JNI_OnLoad runs");
        found_on_load = J(NewWeakGlobalRef, J(FindClass, "JniLinking$Plugin"));
        break;
    case THROW:
        throw_state(env, "it cannot start");
        break;
    case FAIL:
        return JNI_ERR;
    case WANT_TOO_MUCH:
        return 0x00630000;
    }
    return JNI_VERSION_1_6;
}

JNIEXPORT void JNICALL JNI_OnUnload(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    REQUIRE(VM(GetEnv, (void **)&env, JNI_VERSION_1_6) == JNI_OK);
    REQUIRE(J(IsSameObject, found_on_load, NULL));
    J(DeleteWeakGlobalRef, found_on_load);
    jclass main = J(FindClass, "JniLinking");
    J(SetStaticIntField, main, J(GetStaticFieldID, main, "unloaded", "I"), 1);
}
