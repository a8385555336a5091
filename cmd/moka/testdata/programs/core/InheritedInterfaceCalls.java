import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.TreeSet;
import java.util.function.ToIntFunction;

/** The receiver of invokeinterface must implement the interface that the call names, and not only the one that declares the method. */
public class InheritedInterfaceCalls {
    interface Other { int unused(); }
    interface Base { int value(); default int twice() { return 2 * value(); } }
    interface Middle extends Other, Base { default int unused() { return 0; } }
    interface Named extends Middle { }

    record One() implements Named { public int value() { return 1; } }
    record Two() implements Named { public int value() { return 2; } }
    record Three() implements Named { public int value() { return 3; } }
    record Stranger() implements Base { public int value() { return 4; } }

    /** Returns a function that calls a method through Named, with no cast. */
    @SuppressWarnings("unchecked")
    static ToIntFunction<Object> caller(String method) throws Exception {
        byte[] file = ClassFile.of().build(ClassDesc.of("Calls"), c -> c.withInterfaceSymbols(ClassDesc.of(ToIntFunction.class.getName()))
                .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC, b -> b.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
                .withMethodBody("applyAsInt", MethodTypeDesc.of(CD_int, CD_Object), ClassFile.ACC_PUBLIC,
                        b -> b.aload(1).invokeinterface(ClassDesc.of(Named.class.getName()), method, MethodTypeDesc.of(CD_int)).ireturn()));
        return (ToIntFunction<Object>) MethodHandles.lookup().defineHiddenClass(file, true).lookupClass().getConstructor().newInstance();
    }

    public static void main(String[] args) throws Exception {
        Base[] receivers = {new One(), new Two(), new Three()};
        Base stranger = new Stranger();
        System.out.println(stranger.value() + stranger.twice());
        for (String method : new String[] {"value", "twice"}) {
            for (int kinds = 1; kinds <= receivers.length; kinds++) {
                var call = caller(method);
                var errors = new TreeSet<String>();
                int sum = 0;
                for (int i = 0; i < 20_000; i++) {
                    try {
                        sum += call.applyAsInt(i % 6000 == 5999 || i == kinds ? stranger : receivers[i % kinds]);
                    } catch (IncompatibleClassChangeError e) {
                        errors.add(e.getMessage());
                    }
                }
                System.out.println(sum + " " + errors);
            }
        }
    }
}
