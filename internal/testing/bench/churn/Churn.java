import java.util.SplittableRandom;

/**
 * A table of small trees, in which one new tree in ten replaces an old one and the others die at once.
 * The arguments are the table's megabytes, and how many times that much is to pass through it.
 */
public class Churn {
    record Node(Node left, Node right, long value) {}

    static final int DEPTH = 6, TREE_BYTES = 63 * 24;
    static Node sink;

    static Node tree(int depth) {
        return depth == 0 ? null : new Node(tree(depth - 1), tree(depth - 1), depth);
    }

    static long sum(Node node) {
        return node == null ? 0 : node.value + sum(node.left) + sum(node.right);
    }

    public static void main(String[] args) {
        Node[] table = new Node[(int) ((Long.parseLong(args[0]) << 20) / TREE_BYTES)];
        for (int i = 0; i < table.length; i++) table[i] = tree(DEPTH);
        System.out.println("steady");

        SplittableRandom random = new SplittableRandom(1);
        long trees = 10L * table.length * Integer.parseInt(args[1]), start = System.nanoTime();
        for (long i = 0; i < trees; i++) {
            Node tree = tree(DEPTH);
            if (i % 10 == 0) table[random.nextInt(table.length)] = tree;
            else sink = tree;
        }
        System.out.println("trees a second: " + trees * 1_000_000_000L / (System.nanoTime() - start));

        for (Node tree : table) {
            if (sum(tree) != sum(sink)) throw new AssertionError("a tree has changed");
        }
    }
}
