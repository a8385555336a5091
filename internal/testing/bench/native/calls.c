// The C side of the benchmarks that time one kind of call.
#include <jni.h>
#include <string.h>

JNIEXPORT jint JNICALL Java_Calls_identity(JNIEnv *env, jclass calls, jint x) { return x; }

JNIEXPORT jint JNICALL Java_Calls_last(JNIEnv *env, jclass calls, jintArray array) {
    jsize length = (*env)->GetArrayLength(env, array);
    jint *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    jint last = elements[length - 1];
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, JNI_ABORT);
    return last;
}

JNIEXPORT jint JNICALL Java_Calls_callBack(JNIEnv *env, jclass calls, jint x) {
    static jmethodID twice;
    if (twice == NULL) twice = (*env)->GetStaticMethodID(env, calls, "twice", "(I)I");
    return (*env)->CallStaticIntMethod(env, calls, twice, x);
}

JNIEXPORT jstring JNICALL Java_Calls_fileName(JNIEnv *env, jclass calls, jstring path) {
    const char *text = (*env)->GetStringUTFChars(env, path, NULL);
    jstring name = (*env)->NewStringUTF(env, strrchr(text, '/') + 1);
    (*env)->ReleaseStringUTFChars(env, path, text);
    return name;
}

JNIEXPORT int next(int x) { return x + 1; }

JNIEXPORT int apply(int (*f)(int), int x) { return f(x) + 1; }
