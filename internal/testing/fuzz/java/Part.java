// Classes whose fields share offsets but not types, for code that must test an object before it reads one.
// The numbers, if they are taken for references, point where nothing is mapped.
abstract class Part {
    static final int BARE = 0, COUNTER = 1, TABLE = 2, MASK = 3;
    static Bare bare;
    static Counter counter;
    static Gauge gauge;
    static Table table;
    static Mask mask;
    static Table[] tables;
    static Counter[] counters;

    static void reset() {
        bare = new Bare();
        counter = new Counter();
        gauge = new Gauge();
        table = new Table();
        mask = new Mask();
        tables = new Table[] { table, new Table() };
        counters = new Counter[] { counter, new Counter() };
    }

    // Both operands are read before the choice, so that it can become a select.
    static Table either(boolean first, Table a, Table b) { return first ? a : b; }

    final int tag;

    Part(int tag) { this.tag = tag; }

    int size() { return 1; }
    void add(int x) { }

    static final class Bare extends Part {
        Bare() { super(BARE); }
    }

    static class Counter extends Part {
        int count = 3, limit = -7;
        Counter() { super(COUNTER); }
        int size() { return count; }
        void add(int x) { count = count + x & 63; }
    }

    static final class Gauge extends Counter {
        long peak = 11;
        Node node = Frame.root;
        int size() { return node.f_int; }
    }

    static final class Table extends Part {
        int[] cells = Frame.final_ints;
        Part inner = counter;
        Table() { super(TABLE); }
        int size() { return cells.length; }
        void add(int x) { cells[x & 7] |= 1 << x; }
    }

    static final class Mask extends Part {
        long bits = 5L << 32 | 9;
        Mask() { super(MASK); }
        int size() { return Long.bitCount(bits); }
        void add(int x) { bits ^= 1L << (x & 35); }
    }
}
