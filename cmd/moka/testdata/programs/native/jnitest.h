// What the C halves of these programs share.
#define _GNU_SOURCE
#include <errno.h>
#include <jni.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// J and VM call a function of JNIEnv's or of JavaVM's, and note that it has been called.
static char env_called[sizeof(struct JNINativeInterface_) / sizeof(void *)] __attribute__((unused));
static char vm_called[sizeof(struct JNIInvokeInterface_) / sizeof(void *)] __attribute__((unused));
static inline void note(char *called, size_t offset) { called[offset / sizeof(void *)] = 1; }
#define J(f, ...) \
    (note(env_called, offsetof(struct JNINativeInterface_, f)), (*env)->f(env __VA_OPT__(,) __VA_ARGS__))
#define VM(f, ...) \
    (note(vm_called, offsetof(struct JNIInvokeInterface_, f)), (*vm)->f(vm __VA_OPT__(,) __VA_ARGS__))

// SAY prints a line, in order with those of Java.
#define SAY(format, ...) (printf(format "\n", ##__VA_ARGS__), fflush(stdout))

// REQUIRE ends the program unless a condition holds.
#define REQUIRE(condition) ((condition) ? (void)0 : (SAY("line %d: not %s", __LINE__, #condition), _Exit(3)))

// text returns String.valueOf(object), until its next call.
static inline const char *text(JNIEnv *env, jobject object) {
    static __thread char buffer[512];
    jclass string = J(FindClass, "java/lang/String");
    jmethodID valueOf = J(GetStaticMethodID, string, "valueOf", "(Ljava/lang/Object;)Ljava/lang/String;");
    jstring value = J(CallStaticObjectMethod, string, valueOf, object);
    REQUIRE(!J(ExceptionCheck));
    const char *chars = J(GetStringUTFChars, value, NULL);
    snprintf(buffer, sizeof buffer, "%s", chars);
    J(ReleaseStringUTFChars, value, chars);
    J(DeleteLocalRef, value);
    J(DeleteLocalRef, string);
    return buffer;
}

// has_thrown prints and clears any pending exception.
static inline int has_thrown(JNIEnv *env, const char *code) {
    jthrowable thrown = J(ExceptionOccurred);
    if (thrown == NULL) return 0;
    J(ExceptionClear);
    SAY("%s throws %s", code, text(env, thrown));
    J(DeleteLocalRef, thrown);
    return 1;
}

// These print some code, with its value or what it throws.
#define DO(code) ((code), has_thrown(env, #code))
#define SHOW(code) ({ long long v_ = (code); has_thrown(env, #code); SAY("%s = %lld", #code, v_); })
#define SHOW_OBJECT(code) ({ \
    jobject v_ = (code); \
    if (has_thrown(env, #code)) REQUIRE(v_ == NULL); else SAY("%s = %s", #code, text(env, v_)); \
})

// EACH_PRIMITIVE applies a macro to each type's name, C type, descriptor, member of jvalue, and a value at its edge.
#define EACH_PRIMITIVE(M) \
    M(Boolean, jboolean, "Z", z, JNI_TRUE) \
    M(Byte, jbyte, "B", b, -128) \
    M(Char, jchar, "C", c, 0xfffe) \
    M(Short, jshort, "S", s, -32767) \
    M(Int, jint, "I", i, INT32_MIN + 5) \
    M(Long, jlong, "J", j, INT64_MIN + 7) \
    M(Float, jfloat, "F", f, -1.5e30f) \
    M(Double, jdouble, "D", d, 2.25e-300)

// run_static calls a static method that takes and returns nothing.
static inline void run_static(JNIEnv *env, jclass class, const char *name) {
    J(CallStaticVoidMethod, class, J(GetStaticMethodID, class, name, "()V"));
    has_thrown(env, name);
}

// on_new_thread runs a function on a thread of C's, to its end.
static inline void on_new_thread(void *(*function)(void *), void *argument) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, function, argument) == 0);
    REQUIRE(pthread_join(thread, NULL) == 0);
}

static inline void await(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0) {
    }
}
