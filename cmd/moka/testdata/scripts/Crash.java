import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Reads a wild address, after as many good reads as its argument says. */
public class Crash {
    static Unsafe unsafe;

    static int peek(long address) {
        return unsafe.getInt(address) + 1;
    }

    static int outer(long address) {
        return peek(address) * 2;
    }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);
        long good = unsafe.allocateMemory(4);
        for (int i = Integer.parseInt(args[0]); i > 0; i--) outer(good);
        outer(0x1230);
    }
}
