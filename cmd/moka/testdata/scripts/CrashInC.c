#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) void store_at(long address) { *(volatile int *)address = 1; }

JNIEXPORT void JNICALL Java_CrashInC_store(JNIEnv *env, jclass self, jlong address) { store_at(address); }

JNIEXPORT jint JNICALL Java_CrashInC_recurse(JNIEnv *env, jclass self, jint depth) {
    volatile jint frame[64] = {depth};
    return depth < 0 ? 0 : Java_CrashInC_recurse(env, self, depth + 1) + frame[0];
}

static void *attach_and_store(void *given) {
    JavaVM *vm = given;
    JNIEnv *env;
    (*vm)->AttachCurrentThread(vm, (void **)&env, &(JavaVMAttachArgs){JNI_VERSION_1_8, "theirs", NULL});
    store_at(0x1230);
    return NULL;
}

JNIEXPORT void JNICALL Java_CrashInC_storeOnThreadOfC(JNIEnv *env, jclass self) {
    JavaVM *vm;
    pthread_t thread;
    (*env)->GetJavaVM(env, &vm);
    pthread_create(&thread, NULL, attach_and_store, vm);
    pthread_join(thread, NULL);
}

JNIEXPORT void JNICALL Java_CrashInC_exit(JNIEnv *env, jclass self, jint status) {
    printf("C exits");
    exit(status);
}
