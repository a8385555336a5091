#include "jnitest.h"

#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_JniReferences_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)

NATIVE(void, manyLocals, jobjectArray objects, jint count) {
    jobject *locals = malloc(count * sizeof(jobject));
    for (jint i = 0; i < count; i++) locals[i] = J(GetObjectArrayElement, objects, i % 3);
    run_static(env, self, "collect");
    jobject now[3];
    for (jint i = 0; i < 3; i++) now[i] = J(GetObjectArrayElement, objects, i);
    for (jint i = 0; i < count; i++) REQUIRE(J(IsSameObject, locals[i], now[i % 3]));
    free(locals);
}

// The arrays that these make would not fit in the heap together.

NATIVE(void, deleteOutOfOrder, jint count, jint size) {
    jobject older = J(NewByteArray, size);
    for (jint i = 1; i < count; i++) {
        jobject newer = J(NewByteArray, size + i);
        REQUIRE(newer != NULL && J(GetArrayLength, older) == size + i - 1);
        J(DeleteLocalRef, older);
        older = newer;
    }
}

NATIVE(void, manyFrames, jint count, jint size) {
    for (jint i = 0; i < count; i++) {
        REQUIRE(J(PushLocalFrame, 2) == JNI_OK && J(NewByteArray, size) != NULL);
        REQUIRE(J(GetArrayLength, J(PopLocalFrame, J(NewIntArray, i))) == i);
    }
}

NATIVE(jobject, leaveFramesOpen, jint size) {
    J(NewByteArray, size), J(PushLocalFrame, 1), J(PushLocalFrame, 1);
    return J(NewByteArray, size);
}

NATIVE(void, nest, jobject argument, jint depth) {
    jobject copy = J(NewLocalRef, argument), own = J(NewIntArray, depth);
    if (depth == 0) {
        run_static(env, self, "collect");
    } else {
        J(CallStaticVoidMethod, self, J(GetStaticMethodID, self, "nest", "(Ljava/lang/Object;I)V"), own, depth - 1);
    }
    REQUIRE(J(IsSameObject, copy, argument) && J(GetArrayLength, own) == depth);
}

// A native method cannot pop the frame of one that has called it.
NATIVE(void, popWithoutPush, jboolean is_outer) {
    if (!is_outer) {
        J(PopLocalFrame, NULL);
        return;
    }
    J(PushLocalFrame, 4);
    jstring mine = J(NewStringUTF, "the caller's");
    J(CallStaticVoidMethod, self, J(GetStaticMethodID, self, "popWithoutPush", "(Z)V"), JNI_FALSE);
    J(NewStringUTF, "newer"), J(NewStringUTF, "newest");
    SHOW_OBJECT(mine);
    J(PopLocalFrame, NULL);
}

// However many references an outer frame has deleted, those of an inner one end with that.
NATIVE(void, innerFrameEnds) {
    enum { COUNT = 500 };
    jmethodID watch = J(GetStaticMethodID, self, "watch", "()Ljava/lang/Object;");
    jobject outer[COUNT];
    for (int i = 0; i < COUNT; i++) outer[i] = J(NewLocalRef, self);
    for (int i = 0; i < COUNT - 1; i++) J(DeleteLocalRef, outer[i]);
    J(PushLocalFrame, 1);
    jobject inner = J(CallStaticObjectMethod, self, watch);
    for (int i = 0; i < 3000; i++) J(NewLocalRef, inner);
    J(PopLocalFrame, NULL);
    run_static(env, self, "report");
}

// The outer frame leaves a hole in each round, and it is always an inner one that reaches furthest.
NATIVE(void, creep, jint count, jint size) {
    jobject older = J(NewIntArray, 0);
    for (jint i = 1; i < count; i++) {
        jobject newer = J(NewIntArray, i);
        REQUIRE(J(PushLocalFrame, 2) == JNI_OK && J(NewByteArray, size) != NULL && J(NewByteArray, size) != NULL);
        J(PopLocalFrame, NULL);
        REQUIRE(J(GetArrayLength, older) == i - 1);
        J(DeleteLocalRef, older);
        older = newer;
    }
}

NATIVE(jlong, global, jobject object, jboolean weak) {
    return (jlong)(weak ? J(NewWeakGlobalRef, object) : J(NewGlobalRef, object));
}

NATIVE(jobject, resolve, jlong reference) {
    jobject local = J(NewLocalRef, (jobject)reference);
    REQUIRE(J(IsSameObject, (jobject)reference, NULL) == (local == NULL));
    return (jobject)reference;
}

NATIVE(void, delete, jlong reference, jboolean weak) {
    weak ? J(DeleteWeakGlobalRef, (jobject)reference) : J(DeleteGlobalRef, (jobject)reference);
}

NATIVE(void, storeYoung, jobjectArray old, jobject holder) {
    const char *object = "Ljava/lang/Object;";
    J(SetObjectArrayElement, old, 0, J(NewStringUTF, "element"));
    J(SetObjectField, holder, J(GetFieldID, J(GetObjectClass, holder), "value", object), J(NewStringUTF, "field"));
    J(SetStaticObjectField, self, J(GetStaticFieldID, self, "stored", object), J(NewStringUTF, "static"));
}

static char wrapped[8];

NATIVE(jobject, wrap) { return J(NewDirectByteBuffer, wrapped, sizeof wrapped); }
NATIVE(jint, readWrapped) { return wrapped[3]; }

static sem_t holding, may_release;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    sem_init(&holding, 0, 0), sem_init(&may_release, 0, 0);
    return JNI_VERSION_1_8;
}

NATIVE(void, awaitHolder) { await(&holding); }
NATIVE(void, releaseHolder) { sem_post(&may_release); }

NATIVE(void, hold, jobjectArray all, jint seed) {
    enum { COUNT = 20 };
    jarray arrays[COUNT];
    jsize lengths[COUNT];
    jlong *elements[COUNT];
    for (int i = 0; i < COUNT; i++) lengths[i] = J(GetArrayLength, arrays[i] = J(GetObjectArrayElement, all, i));
    for (int i = 0; i < COUNT; i++) {
        jboolean is_copy = 7;
        elements[i] = J(GetPrimitiveArrayCritical, arrays[i], &is_copy);
        REQUIRE(is_copy == JNI_FALSE);
        for (jsize n = 0; n < lengths[i]; n++) elements[i][n] += seed * n;
    }
    for (int i = 1; i < COUNT; i += 6) { // closing a second region on an array leaves the first open
        J(ReleasePrimitiveArrayCritical, arrays[i], J(GetPrimitiveArrayCritical, arrays[i], NULL), 0);
    }
    sem_post(&holding);
    await(&may_release);
    for (int step = 0; step < COUNT; step++) {
        int i = step * 7 % COUNT;
        for (jsize n = 0; n < lengths[i]; n++) elements[i][n] = elements[i][n] * 3 + i;
        J(ReleasePrimitiveArrayCritical, arrays[i], elements[i], 0);
    }
}

NATIVE(void, churn, jbyteArray bytes, jobjectArray objects, jint rounds) {
    jobject weak = J(NewWeakGlobalRef, bytes);
    for (jint round = 1; round <= rounds; round++) {
        jbyte *elements = J(GetPrimitiveArrayCritical, bytes, NULL), seen[2], next = round;
        REQUIRE(elements[1] == (jbyte)(round - 1));
        elements[0] = next;
        J(ReleasePrimitiveArrayCritical, bytes, elements, 0);
        J(SetByteArrayRegion, weak, 1, 1, &next);
        J(GetByteArrayRegion, bytes, 0, 2, seen);
        jobject ints = J(GetObjectArrayElement, objects, 1), class = J(GetObjectClass, ints);
        REQUIRE(seen[0] == next && seen[1] == next && J(GetArrayLength, ints) == 7 && J(IsSameObject, weak, bytes));
        if (round % 50 == 0) J(SetObjectArrayElement, objects, 1, J(NewIntArray, 7));
        J(DeleteLocalRef, ints), J(DeleteLocalRef, class);
    }
    J(DeleteWeakGlobalRef, weak);
}
