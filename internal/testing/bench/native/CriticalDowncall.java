// kind: foreign
import java.lang.foreign.*;
import java.lang.invoke.*;

/** The same downcall as Downcall's, marked as critical. */
public class CriticalDowncall extends Calls {
    static final MethodHandle NEXT = downcall("next", INT_TO_INT, Linker.Option.critical(false));

    @Override int call(int i) throws Throwable { return (int) NEXT.invokeExact(i); }

    public static void main(String[] args) throws Exception { new CriticalDowncall().run(args); }
}
