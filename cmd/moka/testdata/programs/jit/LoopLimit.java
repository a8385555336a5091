// flags: -Xbatch -XX:+PrintCompilation -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,LoopLimit::mix
// log: \s4 +LoopLimit::mix \(\d+ bytes\)$
// log: ^phase long$
// log: \s4 +LoopLimit::mix \(\d+ bytes\) +made not entrant
// log: \s4 +LoopLimit::mix \(\d+ bytes\)$
// log: ^phase done$

/* Level 4 leaves the poll out of the loop in mix(), which has only been short. A long array deoptimizes it. */
public class LoopLimit {
    static long mix(byte[] a) {
        long h = 3;
        for (byte b : a) h = h * h + b + 1;
        return h;
    }

    static long warmUp() {
        byte[] a = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += mix(a);
        return sum;
    }

    public static void main(String[] args) {
        System.out.println(warmUp());
        System.out.println("phase long");
        System.out.println(mix(new byte[1 << 20]));
        System.out.println(warmUp());
        System.out.println("phase done");
    }
}
