// Covers initialisers of a plugin that fail at every distance from the stack's end. Stack traces must still work afterwards.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.constant.MethodTypeDesc;
import java.util.Objects;

public class TracesAfterOverflow extends LinkageMessages {
    static final Loader PLUGIN = loader();
    static final String[] NAMES = new String[300];
    static int tried;

    static void initializeNext() {
        try {
            Class.forName(NAMES[tried++], true, PLUGIN);
        } catch (ClassNotFoundException | LinkageError | StackOverflowError e) {
            // which one depends on where the stack ends
        }
    }

    static void dive() {
        try {
            dive();
        } catch (StackOverflowError e) {
            // the calls below start here
        }
        if (tried < NAMES.length) {
            initializeNext();
        }
    }

    public static void main(String[] args) throws Exception {
        var requireNonNull = MethodTypeDesc.of(CD_Object, CD_Object);
        for (int i = 0; i < NAMES.length; i++) {
            NAMES[i] = "Broken" + i;
            PLUGIN.with(NAMES[i], b -> b.withMethodBody(CLASS_INIT_NAME, MTD_void, ACC_STATIC,
                    c -> c.aconst_null().invokestatic(cd("java.util.Objects"), "requireNonNull", requireNonNull).return_()));
            Class.forName(NAMES[i], false, PLUGIN).getDeclaredMethods(); // which links it
        }
        try {
            Objects.requireNonNull(null);
        } catch (NullPointerException early) {
            dive();
            System.out.println(early.getStackTrace()[0].toString().replaceAll(":\\d+", ""));
        }
    }
}
