// kind: foreign
import java.lang.foreign.*;
import java.lang.invoke.*;

/** A downcall of a function that does next to nothing. */
public class Downcall extends Calls {
    static final MethodHandle NEXT = downcall("next", INT_TO_INT);

    @Override int call(int i) throws Throwable { return (int) NEXT.invokeExact(i); }

    public static void main(String[] args) throws Exception { new Downcall().run(args); }
}
