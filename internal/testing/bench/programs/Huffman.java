// kind: objects
// Builds a Huffman code for generated text, writes it through a bit stream and decodes it along the tree.
import java.util.*;

public class Huffman extends Harness {
    record Node(int weight, int symbol, Node zero, Node one) {}

    static final class Bits {
        byte[] bytes = new byte[64];
        int length, position;

        void write(long code, int count) {
            while (count-- > 0) {
                if (length >> 3 == bytes.length) bytes = Arrays.copyOf(bytes, bytes.length * 2);
                bytes[length >> 3] |= (byte) ((code >>> count & 1) << (length & 7));
                length++;
            }
        }

        boolean read() { return (bytes[position >> 3] >> (position++ & 7) & 1) != 0; }
    }

    final byte[] text = new byte[300_000];

    Huffman() {
        Rng rng = new Rng(1);
        for (int i = 0; i < text.length; i++) text[i] = (byte) (32 + rng.nextInt(1 + rng.nextInt(1 + rng.nextInt(90))));
    }

    static void assign(Node node, long code, int length, long[] codes, int[] lengths) {
        if (node.zero() == null) {
            codes[node.symbol()] = code;
            lengths[node.symbol()] = length;
        } else {
            assign(node.zero(), code << 1, length + 1, codes, lengths);
            assign(node.one(), code << 1 | 1, length + 1, codes, lengths);
        }
    }

    @Override long iteration() {
        int[] counts = new int[256], lengths = new int[256];
        for (byte b : text) counts[b & 0xff]++;
        PriorityQueue<Node> queue = new PriorityQueue<>(Comparator.comparingInt(Node::weight).thenComparingInt(Node::symbol));
        for (int s = 0; s < 256; s++) if (counts[s] > 0) queue.add(new Node(counts[s], s, null, null));
        while (queue.size() > 1) {
            Node a = queue.poll(), b = queue.poll();
            queue.add(new Node(a.weight() + b.weight(), Math.min(a.symbol(), b.symbol()), a, b));
        }
        long[] codes = new long[256];
        assign(queue.peek(), 0, 0, codes, lengths);
        Bits bits = new Bits();
        for (byte b : text) bits.write(codes[b & 0xff], lengths[b & 0xff]);
        long hash = bits.length;
        while (bits.position < bits.length) {
            Node node = queue.peek();
            while (node.zero() != null) node = bits.read() ? node.one() : node.zero();
            hash = hash * 31 + node.symbol();
        }
        return hash;
    }

    public static void main(String[] args) throws Exception { new Huffman().run(args); }
}
