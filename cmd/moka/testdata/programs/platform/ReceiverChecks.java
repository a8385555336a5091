// The verifier lets any object pass for an interface, so a call must test its receiver even where it needs no dispatch.
// Each call meets a stranger when it is cold, and again when it is hot.
import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;
import java.lang.classfile.*;
import java.lang.constant.*;
import java.util.*;
import java.util.function.*;

public class ReceiverChecks extends LinkageMessages {
    static final ClassDesc FACE = cd("Face"), WIDE = cd("Wide");
    static final MethodTypeDesc TO_INT = MethodTypeDesc.of(CD_int), CALL = MethodTypeDesc.of(CD_int, FACE);
    static final int INTERFACE = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, WIDTH = 1100;

    static void check(String what, Consumer<CodeBuilder> call) throws Exception {
        Loader loader = loader()
            .with("Wide", b -> {
                b.withFlags(INTERFACE);
                for (int i = 0; i < WIDTH; i++) b.withMethodBody("wide" + i, TO_INT, ACC_PUBLIC, c -> c.iconst_1().ireturn());
            })
            .with("Face", b -> b.withFlags(INTERFACE).withInterfaceSymbols(WIDE)
                .withMethodBody("own", TO_INT, ACC_PRIVATE, c -> c.iconst_1().ireturn())
                .withMethodBody("call", CALL, ACC_PUBLIC | ACC_STATIC, c -> { call.accept(c.aload(0)); c.pop().iconst_1().ireturn(); }))
            .with("Friend", b -> instantiable(b, CD_Object).withInterfaceSymbols(FACE))
            .with("Stranger", b -> instantiable(b, CD_Object).withInterfaceSymbols(WIDE))
            .with("Caller", b -> instantiable(b, CD_Object).withInterfaceSymbols(cd(ToIntFunction.class.getName()))
                .withMethodBody("applyAsInt", MethodTypeDesc.of(CD_int, CD_Object), ACC_PUBLIC, c -> c.aload(1).invokestatic(FACE, "call", CALL, true).ireturn()));
        @SuppressWarnings("unchecked") var caller = (ToIntFunction<Object>) instance(loader, "Caller");
        Object friend = instance(loader, "Friend"), stranger = instance(loader, "Stranger");
        // HotSpot tests the receiver of one of Object's methods only until the call is resolved.
        int rounds = what.startsWith("Object") ? 1 : 4, sum = 0;
        Set<String> outcomes = new TreeSet<>();
        for (int round = 0, calls = 1; round < rounds; round++, calls *= 30) {
            for (Object receiver : new Object[] {stranger, null}) {
                try {
                    outcomes.add("ran: " + caller.applyAsInt(receiver));
                } catch (IncompatibleClassChangeError | NullPointerException e) {
                    outcomes.add(e.getClass().getSimpleName());
                }
            }
            for (int i = 0; i < calls * 30; i++) sum += caller.applyAsInt(friend);
        }
        System.out.println(what + ": " + outcomes + " " + sum);
    }
    static Object instance(Loader loader, String name) throws Exception { return loader.loadClass(name).getConstructor().newInstance(); }

    public static void main(String[] args) throws Exception {
        check("private, special", c -> c.invokespecial(FACE, "own", TO_INT, true));
        check("super", c -> c.invokespecial(WIDE, "wide0", TO_INT, true));
        check("super, of Object", c -> c.invokespecial(CD_Object, "hashCode", TO_INT));
        check("private", c -> c.invokeinterface(FACE, "own", TO_INT));
        check("inherited", c -> c.invokeinterface(FACE, "wide0", TO_INT));
        check("inherited, of very many", c -> c.invokeinterface(FACE, "wide" + (WIDTH - 1), TO_INT));
        check("Object's", c -> c.invokeinterface(FACE, "hashCode", TO_INT));
        check("Object's final", c -> c.invokeinterface(FACE, "getClass", MethodTypeDesc.of(CD_Class)));
    }
}
