#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Embedded_##name(JNIEnv *env, jclass self, __VA_ARGS__)

NATIVE(jint, add, jint a, jint b) { return a + b; }

NATIVE(jstring, greet, jstring name) {
    char text[64];
    const char *chars = (*env)->GetStringUTFChars(env, name, NULL);
    snprintf(text, sizeof text, "hello %s", chars);
    (*env)->ReleaseStringUTFChars(env, name, chars);
    return (*env)->NewStringUTF(env, text);
}

NATIVE(jint, apply, jobject f, jint argument) {
    jmethodID method = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, f), "applyAsInt", "(I)I");
    return (*env)->CallIntMethod(env, f, method, argument);
}

struct task {
    JavaVM *vm;
    jobject f;
    jint value;
};

static void *run(void *given) {
    struct task *task = given;
    JNIEnv *env;
    (*task->vm)->AttachCurrentThread(task->vm, (void **)&env, NULL);
    task->value = Java_Embedded_apply(env, NULL, task->f, task->value);
    (*task->vm)->DetachCurrentThread(task->vm);
    return NULL;
}

NATIVE(jint, applyOnThreadOfC, jobject f, jint argument) {
    struct task task = {NULL, (*env)->NewGlobalRef(env, f), argument};
    pthread_t thread;
    (*env)->GetJavaVM(env, &task.vm);
    pthread_create(&thread, NULL, run, &task);
    pthread_join(thread, NULL);
    (*env)->DeleteGlobalRef(env, task.f);
    return task.value;
}

NATIVE(jint, swapThreadLocal, jint value) {
    static __thread jint stored;
    jint before = stored;
    stored = value;
    return before;
}

NATIVE(jint, block, jint entered, jint release) {
    char byte = 0;
    if (write(entered, &byte, 1) != 1 || read(release, &byte, 1) != 1) return -1;
    (*env)->NewStringUTF(env, "the VM may have been closed meanwhile");
    return byte;
}

NATIVE(jint, monitor, jboolean enter) { return enter ? (*env)->MonitorEnter(env, self) : (*env)->MonitorExit(env, self); }
