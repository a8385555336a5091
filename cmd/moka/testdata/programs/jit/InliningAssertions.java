// flags: -Xbatch -XX:+PrintInlining -XX:+UnlockDiagnosticVMOptions -XX:FreqInlineSize=40 -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,InliningAssertions::caller
// log: \s4 +InliningAssertions::caller \(\d+ bytes\)$
// log: InliningAssertions::asserting \(\d+ bytes\) +inline \(hot\)
// log: InliningAssertions::checking \(\d+ bytes\) +failed to inline: hot method too big

/* A hot callee's assertions do not count towards its size, but other code that throws does. */
public class InliningAssertions {
    static int asserting(int x, int y) {
        assert x >= 0 : "negative: " + x;
        assert y >= 0 : "negative: " + y;
        assert x != y : "equal: " + x;
        return x * y;
    }

    static int checking(int x, int y) {
        if (x < 0) throw new AssertionError("negative: " + x);
        if (y < 0) throw new AssertionError("negative: " + y);
        if (x == y) throw new AssertionError("equal: " + x);
        return x * y;
    }

    static int caller(int x) { return asserting(x, x + 1) ^ checking(x, x + 2); }

    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 50_000; i++) sum += caller(i);
        System.out.println(sum);
    }
}
