#include "jnitest.h"

#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_JniFrames_##name(JNIEnv *env, jobject self, ##__VA_ARGS__)

static JavaVM *vm;
static jclass main_class;
static jmethodID get_as_int, again;
static sem_t blocked, unblocked;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *given, void *reserved) {
    JNIEnv *env;
    vm = given;
    VM(GetEnv, (void **)&env, JNI_VERSION_1_8);
    main_class = J(NewGlobalRef, J(FindClass, "JniFrames"));
    get_as_int = J(GetMethodID, J(FindClass, "java/util/function/IntSupplier"), "getAsInt", "()I");
    again = J(GetStaticMethodID, main_class, "again", "(I)I");
    sem_init(&blocked, 0, 0), sem_init(&unblocked, 0, 0);
    return JNI_VERSION_1_8;
}

NATIVE(jint, call, jobject task) { return J(CallIntMethod, task, get_as_int); }

NATIVE(jint, descend, jint padding) {
    volatile char frame[padding];
    frame[0] = frame[padding - 1] = 1;
    jint depth = J(CallStaticIntMethod, self, again, padding);
    REQUIRE(frame[0] == 1 && frame[padding - 1] == 1);
    return depth;
}

static void *overflow(void *unused) {
    JNIEnv *env;
    REQUIRE(VM(AttachCurrentThread, (void **)&env, NULL) == JNI_OK);
    run_static(env, main_class, "overflow");
    VM(DetachCurrentThread);
    return NULL;
}

NATIVE(void, overflowOnThreadOfC) {
    pthread_t thread;
    pthread_attr_t small;
    pthread_attr_init(&small), pthread_attr_setstacksize(&small, 512 << 10);
    REQUIRE(pthread_create(&thread, &small, overflow, NULL) == 0);
    pthread_join(thread, NULL);
}

NATIVE(void, block) { sem_post(&blocked), await(&unblocked); }
NATIVE(void, awaitBlocked) { await(&blocked); }
NATIVE(void, unblock) { sem_post(&unblocked); }

static void say_goodbye(void) { printf("C's exit handler has run\n"); }

NATIVE(void, printWithoutFlushing) {
    printf("C's buffer has been flushed\n");
    atexit(say_goodbye);
}
