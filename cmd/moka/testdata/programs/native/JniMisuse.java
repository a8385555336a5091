// flags: -Xcheck:jni
// modes: default
// exit: 134
// cases: warnings unattached_thread deleted_local deleted_global stale_local
// cases: local_as_global global_as_local global_as_weak null_class object_as_class primitive_class bad_class_name
// cases: throw_string throw_new_string not_string not_array not_object_array not_primitive_array wrong_elements
// cases: static_as_instance instance_as_static wrong_field wrong_static_field field_type static_field_type
// cases: wrong_receiver wrong_class wrong_nonvirtual_class null_method

/**
 * What -Xcheck:jni reports.
 * Each case ends in a fatal error. The script native.txtar has those that HotSpot reports otherwise.
 */
public class JniMisuse {
    int number;
    static int shared;

    static void nothing() {}

    static void fail() { throw new IllegalStateException(); }

    int method() { return 1; }

    static native void prepare(Object argument);
    native void misuse(String name, int[] ints, Object[] objects);

    public static void main(String[] args) {
        System.loadLibrary("JniMisuse");
        prepare(args);
        prepare(args);
        new JniMisuse().misuse(args[0], new int[2], new Object[1]);
    }
}
