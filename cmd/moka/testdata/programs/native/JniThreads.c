#include "jnitest.h"

#include <unistd.h>

#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_JniThreads_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)

static JavaVM *vm;
static jclass main_class;
static pthread_key_t detaching_key, marking_key;
static sem_t destructed, started;

static JNIEnv *attach(int daemon, JavaVMAttachArgs *args) {
    JNIEnv *env, *again;
    REQUIRE(VM(GetEnv, (void **)&env, JNI_VERSION_1_8) == JNI_EDETACHED && env == NULL);
    REQUIRE((daemon ? VM(AttachCurrentThreadAsDaemon, (void **)&env, args) : VM(AttachCurrentThread, (void **)&env, args)) == 0);
    REQUIRE(VM(AttachCurrentThreadAsDaemon, (void **)&again, NULL) == JNI_OK && again == env);
    REQUIRE(VM(GetEnv, (void **)&again, JNI_VERSION_1_8) == JNI_OK && again == env);
    return env;
}

static void *detach(void) {
    REQUIRE(VM(DetachCurrentThread) == JNI_OK);
    return NULL;
}

static void use_and_detach(void *env) {
    run_static(env, main_class, "describe");
    detach();
}

static void post_destructed(void *value) { sem_post(&destructed); }

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *given, void *reserved) {
    JNIEnv *env;
    REQUIRE(gettid() != getpid()); // the first kernel thread would not end with a Java thread
    vm = given;
    VM(GetEnv, (void **)&env, JNI_VERSION_1_8);
    main_class = J(NewGlobalRef, J(FindClass, "JniThreads"));
    pthread_key_create(&detaching_key, use_and_detach), pthread_key_create(&marking_key, post_destructed);
    sem_init(&destructed, 0, 0), sem_init(&started, 0, 0);
    return JNI_VERSION_1_8;
}

static void *describe(void *args) {
    detach(); // which is no error
    JNIEnv *env = attach(args != NULL, args);
    SHOW_OBJECT(J(FindClass, "JniThreads"));
    run_static(env, main_class, "describe");
    J(CallStaticVoidMethod, main_class, J(GetStaticMethodID, main_class, "fail", "()V"));
    return detach();
}

NATIVE(void, attach, jboolean daemon, jstring name, jobject group) {
    JavaVMAttachArgs args = {JNI_VERSION_1_8, (char *)text(env, name), J(NewGlobalRef, group)};
    on_new_thread(describe, daemon ? &args : NULL);
}

static void *attach_repeatedly(void *rounds) {
    for (intptr_t round = 0; round < (intptr_t)rounds; round++) {
        JNIEnv *env = attach(round % 2, &(JavaVMAttachArgs){JNI_VERSION_1_8, "repeating", NULL});
        jstring local = J(NewStringUTF, "local");
        for (int i = 0; i < 10; i++) run_static(env, main_class, "count");
        REQUIRE(strcmp(text(env, local), "local") == 0);
        detach();
    }
    return NULL;
}

NATIVE(void, attachRepeatedly, jint count, jint rounds) {
    pthread_t threads[count];
    pthread_attr_t small;
    pthread_attr_init(&small), pthread_attr_setstacksize(&small, 256 << 10);
    for (int i = 0; i < count; i++) REQUIRE(pthread_create(&threads[i], &small, attach_repeatedly, (void *)(intptr_t)rounds) == 0);
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
}

static void *end_attached(void *unused) {
    run_static(attach(1, &(JavaVMAttachArgs){JNI_VERSION_1_8, "careless", NULL}), main_class, "count");
    return NULL;
}

NATIVE(void, endAttached) { on_new_thread(end_attached, NULL); }

static void *leave_to_destructor(void *unused) {
    pthread_setspecific(detaching_key, attach(0, &(JavaVMAttachArgs){JNI_VERSION_1_8, "ending", NULL}));
    return NULL;
}

NATIVE(void, detachInDestructor) { on_new_thread(leave_to_destructor, NULL); }

static void *detach_holding(void *lock) {
    JNIEnv *env = attach(0, NULL);
    J(MonitorEnter, lock), J(MonitorEnter, lock);
    return detach();
}

NATIVE(void, detachHolding, jobject lock) { on_new_thread(detach_holding, J(NewGlobalRef, lock)); }

static void *stay_for_ever(void *unused) {
    attach(1, NULL);
    sem_post(&started);
    for (;;) pause();
    return NULL;
}

static void *outlive_main(void *unused) {
    JNIEnv *env = attach(0, NULL);
    sem_post(&started);
    run_static(env, main_class, "outliveMain");
    return detach();
}

NATIVE(void, startLast) {
    pthread_t thread;
    pthread_create(&thread, NULL, stay_for_ever, NULL), await(&started);
    pthread_create(&thread, NULL, outlive_main, NULL), await(&started);
}

static __thread jint mark;
static __thread JNIEnv *marked_env;
static __thread int *marked_errno;

NATIVE(void, mark, jint value) {
    REQUIRE(mark == 0);
    mark = value, marked_env = env, marked_errno = &errno;
    pthread_setspecific(marking_key, env);
}

NATIVE(jboolean, isMarked, jint value) {
    errno = value;
    J(DeleteLocalRef, J(GetObjectClass, self));
    return mark == value && marked_env == env && marked_errno == &errno && errno == value;
}

NATIVE(void, awaitDestructor) { await(&destructed); }

NATIVE(jboolean, around, jobject task) {
    pid_t before = gettid();
    J(CallVoidMethod, task, J(GetMethodID, J(GetObjectClass, task), "run", "()V"));
    REQUIRE(!J(ExceptionCheck) && gettid() == before);
    jclass thread = J(FindClass, "java/lang/Thread");
    jobject current = J(CallStaticObjectMethod, thread, J(GetStaticMethodID, thread, "currentThread", "()Ljava/lang/Thread;"));
    return !J(ExceptionCheck) && J(IsVirtualThread, current);
}

NATIVE(void, enter, jobject lock) { REQUIRE(J(MonitorEnter, lock) == JNI_OK); }
NATIVE(void, exit, jobject lock) { REQUIRE(J(MonitorExit, lock) == JNI_OK); }
