#include "jnitest.h"
#include <dlfcn.h>

static void *find(const char *library, const char *name) {
    void *handle = library == NULL ? RTLD_DEFAULT : dlopen(library, RTLD_NOW), *function = dlsym(handle, name);
    REQUIRE(function != NULL);
    return function;
}

// IMPORT declares a function of a library's.
#define IMPORT(library, result, name, ...) result (*name)(__VA_ARGS__) = find(library, #name)
#define HELPER(result, name, ...) IMPORT("libjava.so", result, name, JNIEnv *, __VA_ARGS__)

typedef const char *chars;

JNIEXPORT void Java_CoreLibraries_open(JNIEnv *env, jclass class, jstring path, jstring symbol) {
    chars file = J(GetStringUTFChars, path, NULL), name = J(GetStringUTFChars, symbol, NULL);
    SAY("%s is the same by a path: %d", name, find(file, name) == find("libjava.so", name));
    J(ReleaseStringUTFChars, path, file);
    J(ReleaseStringUTFChars, symbol, name);
}

static void *find_vm(void *own) {
    IMPORT(NULL, jint, JNI_GetCreatedJavaVMs, JavaVM **, jsize, jsize *);
    IMPORT("libjava.so", JNIEnv *, JNU_GetEnv, JavaVM *, jint);
    JavaVM *vms[2] = {NULL, NULL};
    jsize count = -1;
    REQUIRE(JNI_GetCreatedJavaVMs(vms, 0, &count) == JNI_OK && count == 1 && vms[0] == NULL);
    REQUIRE(JNI_GetCreatedJavaVMs(vms, 2, NULL) == JNI_OK && vms[0] == own && vms[1] == NULL);
    SAY("the VM is found; attached: %d", JNU_GetEnv(vms[0], JNI_VERSION_1_2) != NULL);
    return NULL;
}

JNIEXPORT void Java_CoreLibraries_invocation(JNIEnv *env, jclass class) {
    IMPORT(NULL, jint, JNI_CreateJavaVM, JavaVM **, void **, void *);
    jboolean (*JVM_IsStaticallyLinked)(void) = dlvsym(RTLD_DEFAULT, "JVM_IsStaticallyLinked", "SUNWprivate_1.1");
    JavaVM *vm;
    void *other;
    JavaVMInitArgs args = {.version = JNI_VERSION_1_8};
    J(GetJavaVM, &vm);
    find_vm(vm);
    on_new_thread(find_vm, vm);
    SHOW(JNI_CreateJavaVM(&vm, &other, &args));
    SHOW(JVM_IsStaticallyLinked());
}

JNIEXPORT void Java_CoreLibraries_formats(JNIEnv *env, jclass class) {
    IMPORT("libjava.so", int, jio_snprintf, char *, size_t, chars, ...);
    IMPORT("libjava.so", int, jio_fprintf, FILE *, chars, ...);
    char buffer[100];
    // More of each kind than there are registers.
    int length = jio_snprintf(buffer, sizeof buffer, "%d %s %g %d %d %d %d %ld %g %g %g %g %g %g %g %g %c", 1, "two", 3.5,
                              4, 5, 6, 7, 1L << 40, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.5, 'z');
    jio_fprintf(stdout, "%d: %s %g\n", length, buffer, 0.5);
    SHOW(jio_snprintf(buffer, 4, "%d", 123));
    SHOW(jio_snprintf(buffer, 4, "%d", 4567));
    SHOW(jio_snprintf(buffer, 0, "%d", 8));
    SAY("%s", buffer);
}

JNIEXPORT void Java_CoreLibraries_exceptions(JNIEnv *env, jclass class) {
    HELPER(void, JNU_ThrowByName, chars, chars);
    HELPER(void, JNU_ThrowByNameWithLastError, chars, chars);
    HELPER(void, JNU_ThrowByNameWithMessageAndLastError, chars, chars);
    HELPER(void, JNU_ThrowIOExceptionWithLastError, chars);
    DO(JNU_ThrowByName(env, "java/lang/Error", "by name"));
    DO(JNU_ThrowByName(env, "Absent", NULL));
    chars names[] = {"JNU_ThrowArrayIndexOutOfBoundsException", "JNU_ThrowIllegalArgumentException", "JNU_ThrowInternalError",
                     "JNU_ThrowIOException", "JNU_ThrowNullPointerException", "JNU_ThrowOutOfMemoryError"};
    for (int i = 0; i < 6; i++) {
        void (*throw)(JNIEnv *, chars) = find("libjava.so", names[i]);
        DO(throw(env, i % 2 ? "message" : NULL));
    }
    for (int number = 0; number <= ENOENT; number += ENOENT) {
        DO((errno = number, JNU_ThrowIOExceptionWithLastError(env, "default")));
        DO((errno = number, JNU_ThrowByNameWithLastError(env, "java/lang/Error", "default")));
        DO((errno = number, JNU_ThrowByNameWithMessageAndLastError(env, "java/lang/Error", "attempt")));
    }
}

JNIEXPORT void Java_CoreLibraries_byName(JNIEnv *env, jclass class, jobject object) {
    HELPER(jstring, JNU_NewStringPlatform, chars);
    HELPER(chars, JNU_GetStringPlatformChars, jstring, jboolean *);
    HELPER(void, JNU_ReleaseStringPlatformChars, jstring, chars);
    HELPER(jobject, JNU_NewObjectByName, chars, chars, ...);
    HELPER(jint, JNU_IsInstanceOfByName, jobject, chars);
    HELPER(jvalue, JNU_CallMethodByName, jboolean *, jobject, chars, chars, ...);
    HELPER(jvalue, JNU_CallStaticMethodByName, jboolean *, chars, chars, chars, ...);
    HELPER(jvalue, JNU_GetStaticFieldByName, jboolean *, chars, chars, chars);
    HELPER(void, JNU_SetFieldByName, jboolean *, jobject, chars, chars, ...);
    chars own = "CoreLibraries";
    jboolean threw = JNI_TRUE;

    jstring string = JNU_NewStringPlatform(env, "\xc3\xa9\xf0\x9f\x98\x80");
    chars bytes = JNU_GetStringPlatformChars(env, string, NULL);
    SAY("%d units, %zu bytes", J(GetStringLength, string), strlen(bytes));
    JNU_ReleaseStringPlatformChars(env, string, bytes);

    string = JNU_NewStringPlatform(env, "second");
    SHOW_OBJECT(JNU_NewObjectByName(env, own, "(Ljava/lang/String;F)V", string, 2.5f));
    SHOW_OBJECT(JNU_NewObjectByName(env, "Absent", "()V"));
    SHOW(JNU_IsInstanceOfByName(env, object, own));
    SHOW(JNU_IsInstanceOfByName(env, string, own));
    SHOW(JNU_IsInstanceOfByName(env, object, "Absent"));
    SHOW_OBJECT(JNU_CallMethodByName(env, &threw, object, "join", "(ILjava/lang/String;JC)Ljava/lang/String;", 1, string, 1L << 40, 'c').l);
    SHOW(threw);
    DO(JNU_CallMethodByName(env, &threw, object, "fail", "()V"));
    SHOW(threw);
    SHOW(100 * JNU_CallStaticMethodByName(env, NULL, own, "sum", "(IDJF)D", 1, 2.5, 3L, 0.25f).d);
    SHOW(100 * JNU_GetStaticFieldByName(env, &threw, own, "ratio", "D").d);
    SHOW(threw);
    DO(JNU_GetStaticFieldByName(env, NULL, own, "absent", "I"));
    DO(JNU_SetFieldByName(env, NULL, object, "weight", "F", 7.5f));
    DO(JNU_SetFieldByName(env, NULL, object, "label", "Ljava/lang/String;", string));
    SHOW_OBJECT(object);
}
