// kind: foreign
import java.lang.foreign.*;
import java.lang.invoke.*;

/** A downcall of a function that makes an upcall. */
public class Upcall extends Calls {
    static final MethodHandle APPLY = downcall("apply", INT_TO_INT.insertArgumentLayouts(0, ValueLayout.ADDRESS));
    final MemorySegment twice;

    Upcall() throws ReflectiveOperationException {
        MethodHandle target = MethodHandles.lookup().findStatic(Calls.class, "twice", INT_TO_INT.toMethodType());
        twice = Linker.nativeLinker().upcallStub(target, INT_TO_INT, Arena.global());
    }

    @Override int call(int i) throws Throwable { return (int) APPLY.invokeExact(twice, i); }

    public static void main(String[] args) throws Exception { new Upcall().run(args); }
}
