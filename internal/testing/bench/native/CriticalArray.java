// kind: jni
/** A native method that asks for an array's length, and reads it in a critical region. */
public class CriticalArray extends Calls {
    final int[] array = {1, 2, 3};

    @Override int call(int i) { return last(array); }

    public static void main(String[] args) throws Exception { new CriticalArray().run(args); }
}
