// Covers accesses in loops that a null test or a class test protects, where the same test also stands before the loop.
import java.util.EnumSet;

public class GuardedAccesses {
    static final class Scale { int factor = 3; }
    static class Shape { }
    static final class Dot extends Shape { int weight = 0x7ffffff0; }
    static final class Path extends Shape { int[] points = {5, 6, 7}; }
    enum Few { A, B, C, D }
    enum Many {
        A0, A1, A2, A3, A4, A5, A6, A7, A8, A9, B0, B1, B2, B3, B4, B5, B6, B7, B8, B9, C0, C1, C2, C3, C4, C5, C6, C7, C8, C9,
        D0, D1, D2, D3, D4, D5, D6, D7, D8, D9, E0, E1, E2, E3, E4, E5, E6, E7, E8, E9, F0, F1, F2, F3, F4, F5, F6, F7, F8, F9,
        G0, G1, G2, G3, G4
    }
    static int seen;

    static int field(boolean wanted, Scale given, int[] xs) {
        Scale s = wanted ? given : null;
        if (s != null) seen++;
        int sum = 0;
        for (int x : xs) {
            if (s != null) sum += x * s.factor;
            else seen += x;
        }
        return sum;
    }

    static void changedField(boolean wanted, Scale given, int[] xs) {
        Scale s = wanted ? given : null;
        if (s != null) seen++;
        for (int x : xs) {
            if (s != null) s.factor ^= x;
        }
    }

    static int elements(boolean wanted, int[] given, int[] xs) {
        int[] weights = wanted ? given : null;
        if (weights != null) seen++;
        int sum = 0;
        for (int i = 0; i < xs.length; i++) sum += weights != null ? weights[i] * xs[i] + weights.length : xs[i];
        return sum;
    }

    static int subclass(boolean wanted, Shape given, Dot dot, int[] xs) {
        Shape shape = wanted ? given : dot;
        if (shape instanceof Path) seen++;
        int sum = 0;
        for (int x : xs) {
            if (shape instanceof Path path) sum += x * path.points[1];
            else seen += x;
        }
        return sum;
    }

    static int rows(boolean wanted, Object[] given, Dot[] dots, int[] xs) {
        Object[] table = wanted ? given : dots;
        if (table instanceof int[][]) seen++;
        int sum = 0;
        for (int i = 0; i < xs.length; i++) sum += table instanceof int[][] rows ? rows[0][i] : xs[i];
        return sum;
    }

    static int chosen(Shape[] shapes, boolean first, int[] xs) {
        int sum = 0;
        for (int x : xs) {
            sum += x;
            if (shapes instanceof Path[] paths) {
                Path a = paths[0], b = paths[1];
                sum += x * (first ? a : b).points[1];
            }
        }
        return sum;
    }

    public static void main(String[] args) {
        int[] xs = new int[40];
        for (int i = 0; i < xs.length; i++) xs[i] = i * i;
        Scale scale = new Scale();
        Path path = new Path();
        Dot[] dots = {new Dot(), new Dot()};
        Path[] paths = {path, new Path()};
        int[][] table = {xs};
        Few[] few = {Few.C, Few.D};
        Many[] many = {Many.A1, Many.B2, Many.C3, Many.D4, Many.E5, Many.F6, Many.G3, Many.G4};
        long[] sums = new long[6];
        for (int i = 0; i < 12_000; i++) {
            boolean usual = i % 32 != 0;
            sums[0] += field(usual, scale, xs);
            changedField(usual, scale, xs);
            sums[1] += elements(usual, xs, xs);
            sums[2] += subclass(usual, path, dots[0], xs);
            sums[3] += rows(usual, table, dots, xs);
            sums[4] += usual ? EnumSet.of(Many.A0, many).size() : EnumSet.of(Few.B, few).size();
            sums[5] += chosen(usual ? paths : dots, i % 3 == 0, xs);
        }
        System.out.println(java.util.Arrays.toString(sums) + " " + seen);
    }
}
