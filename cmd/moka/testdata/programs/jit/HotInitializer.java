// flags: -Xbatch -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,HotInitializer*::step
// log: \s4 +HotInitializer\$Helper::step \(\d+ bytes\)$
// log: ^phase initialised$
// log: \s4 +HotInitializer\$Helper::step \(\d+ bytes\) +made not entrant
// log: \s4 +HotInitializer\$Helper::step \(\d+ bytes\)$
// never: ^phase steady .*::step
// never: made not compilable

/* A method gets hot while a class that it uses is being initialised, and one names a class whose
   initialiser has failed. Neither may be recompiled over and over. */
public class HotInitializer {
    static class Tables {
        static final int[] SQUARES = new int[64];
        static long sum;
        int one = 1;

        static {
            for (int i = 0; i < 40_000; i++) Helper.step(i);
            System.out.print("phase steady ");
            System.out.flush();
            for (int i = 0; i < 20_000; i++) Helper.step(i);
            System.out.println("and quiet");
        }

        static int square(int i) { return i * i; }
    }

    static class Helper {
        static void step(int i) { Tables.sum += Tables.SQUARES[i & 63] = Tables.square(i) + new Tables().one; }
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
        for (int i = 0; i < 100_000; i++) Helper.step(i);
        long sum = Tables.sum;
        for (int i = 0; i < 40_000; i++) sum += step(i);
        System.out.println(sum);
    }
}
