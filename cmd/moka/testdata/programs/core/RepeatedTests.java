// Tests that earlier tests decide: switches on patterns with guards, state machines, and conditions that are asked twice.
public class RepeatedTests {
    sealed interface Term {}
    record Atom(int n) implements Term {}
    record Not(Term inner) implements Term {}
    record Both(Term left, Term right) implements Term {}

    static class Open { int id() { return 1; } }
    static class Later extends Open { @Override int id() { return 2; } }

    static Term term(int bits, int depth) {
        if (depth == 0 || bits % 3 == 0) return new Atom(bits % 5);
        return bits % 3 == 1 ? new Not(term(bits / 3, depth - 1)) : new Both(term(bits / 3, depth - 1), term(bits / 7, depth - 1));
    }

    static int classify(Term t, int late) {
        return switch (t) {
            case Not(Atom(int n)) when n > 2 -> 1;
            case Not(Not(Term x)) -> 2 + classify(x, late);
            case Both(Atom(int a), Atom(int b)) when a == b -> 3;
            case Both(Atom a, Term y) when a.n() < late -> 4;
            case Both(Term x, Not y) when x.equals(y.inner()) -> 5;
            case Atom(int n) when n == late -> 6;
            case Atom a -> 7 + a.n();
            default -> 0;
        };
    }

    static int machine(int input) {
        int state = 0, sum = 0;
        while (true) {
            switch (state) {
                case 0: sum += 1; state = 1; if ((input & 1) == 0) state = 2; continue;
                case 1: sum *= 3; input >>= 1; state = 0; continue;
                case 2: sum -= input; state = 3; continue;
                default: return sum;
            }
        }
    }

    static int twice(Object o, int x) {
        int sum = 0;
        if (x < 10) sum += x * 3; else sum -= x / 7;
        if (o instanceof String s) sum += s.length();
        if (x < 20) sum ^= 0x55;
        if (o == null) sum++;
        return o instanceof String ? sum : -sum;
    }

    static int isOpen(Object o) { return o instanceof Open open ? open.id() : 0; }

    public static void main(String[] args) throws Exception {
        Object[] things = {"abc", 5, new Open(), new int[0], null};
        for (int phase = 0; phase < 3; phase++) {
            if (phase == 2) things[1] = Class.forName("RepeatedTests$Later").getDeclaredConstructor().newInstance();
            long patterns = 0, states = 0, repeats = 0, open = 0;
            for (int i = 0; i < 12_000; i++) {
                patterns = patterns * 31 + classify(term(i, 3), phase * 2 - 1);
                states = states * 31 + machine(i);
                repeats = repeats * 31 + twice(things[i % 5], i % 31);
                open = open * 31 + isOpen(things[i % 4]);
            }
            System.out.println(patterns + " " + states + " " + repeats + " " + open);
        }
    }
}
