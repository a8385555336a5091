// flags: -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,HotInitializer*::step
// log: ^phase steady and quiet$
// log: ^phase initialised$
// log: \s4 +HotInitializer\$Tables::step \(\d+ bytes\)$
// never: made not compilable

/* Methods get hot while their class is being initialised, and one names a class that is
   missing for good. Neither may be recompiled over and over. */
public class HotInitializer {
    static class Tables {
        static final int[] SQUARES = new int[64];
        static long sum;

        static {
            for (int i = 0; i < 300_000; i++) step(i);
            System.out.print("phase steady ");
            System.out.flush();
            for (int i = 0; i < 100_000; i++) step(i);
            System.out.println("and quiet");
        }

        static void step(int i) { sum += SQUARES[i & 63] = i * i; }
    }

    static class Broken {
        static int value = Integer.parseInt("none");
    }

    static int step(int i) {
        try {
            return i % 8 == 0 ? Broken.value : i;
        } catch (LinkageError e) {
            return -1;
        }
    }

    public static void main(String[] args) {
        System.out.println(Tables.sum);
        System.out.println("phase initialised");
        for (int i = 0; i < 100_000; i++) Tables.step(i);
        long sum = Tables.sum;
        for (int i = 0; i < 200_000; i++) sum += step(i);
        System.out.println(sum);
    }
}
