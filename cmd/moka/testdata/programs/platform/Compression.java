// Covers Deflater and Inflater down to the bytes: levels, strategies, flushes, dictionaries and parameters changed in mid-stream.
import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

public class Compression {
    static byte[] sample(Random random, int length) {
        byte[] data = new byte[length];
        for (int i = 0; i < length; ) {
            int distance = 1 + random.nextInt(1 << random.nextInt(16));
            if (distance <= i && random.nextBoolean()) {
                for (int end = Math.min(length, i + 3 + random.nextInt(1 << random.nextInt(9))); i < end; i++) data[i] = data[i - distance];
            } else {
                data[i++] = (byte) random.nextInt(1 + random.nextInt(256));
            }
        }
        return data;
    }

    static int size(Random random) { return 1 + random.nextInt(1 << random.nextInt(8, 18)); }

    static ByteBuffer buffer(Random random, int size) { return random.nextBoolean() ? ByteBuffer.allocate(size) : ByteBuffer.allocateDirect(size); }

    static void drain(Deflater deflater, Random random, int flush, ByteBuffer out) {
        ByteBuffer room = buffer(random, 7 + size(random));
        int produced;
        do {
            produced = deflater.deflate(room.clear(), flush);
            out.put(room.flip());
        } while (!deflater.finished() && (produced == room.capacity() || !deflater.needsInput()));
    }

    public static void main(String[] args) throws Exception {
        ByteBuffer stream = ByteBuffer.allocate(2 << 20), plain = ByteBuffer.allocate(2 << 20);
        for (int seed = 100; seed < 150; seed++) {
            Random random = new Random(seed * 7919L);
            boolean raw = random.nextInt(3) == 0;
            byte[] dictionary = random.nextInt(3) == 0 ? sample(random, size(random)) : null;
            Deflater deflater = new Deflater(seed % 11 - 1, raw);
            if (dictionary != null) deflater.setDictionary(dictionary);
            CRC32 input = new CRC32(), output = new CRC32(), back = new CRC32();
            stream.clear();
            for (int pieces = 1 + random.nextInt(6); pieces > 0; pieces--) {
                byte[] piece = sample(random, size(random));
                input.update(piece);
                if (random.nextInt(3) == 0) {
                    deflater.setLevel(random.nextInt(10));
                    deflater.setStrategy(random.nextInt(3));
                }
                deflater.setInput(buffer(random, piece.length).put(piece).flip());
                drain(deflater, random, new int[] {Deflater.NO_FLUSH, Deflater.NO_FLUSH, Deflater.SYNC_FLUSH, Deflater.FULL_FLUSH}[random.nextInt(4)], stream);
            }
            for (deflater.finish(); !deflater.finished(); ) drain(deflater, random, Deflater.NO_FLUSH, stream);
            output.update(stream.duplicate().flip());

            Inflater inflater = new Inflater(raw);
            if (raw && dictionary != null) inflater.setDictionary(dictionary);
            inflater.setInput(stream.put(new byte[11]).flip());
            while (!inflater.finished()) {
                if (inflater.needsDictionary()) inflater.setDictionary(ByteBuffer.wrap(dictionary));
                inflater.inflate(plain.clear().limit(size(random)));
                back.update(plain.flip());
            }
            System.out.println(seed + ": " + List.of(deflater.getBytesWritten(), output.getValue(), deflater.getAdler(), inflater.getAdler(), inflater.getRemaining(), input.getValue() == back.getValue()));
            deflater.end();
            inflater.end();
        }

        for (String hex : List.of("7800", "789c07", "789c4b4c4a0600024d0128", "789c4b044200", "78bb00000002")) {
            try (Inflater inflater = new Inflater()) {
                inflater.setInput(HexFormat.of().parseHex(hex));
                try {
                    inflater.inflate(new byte[100]);
                    inflater.setDictionary(new byte[3]);
                } catch (DataFormatException | IllegalArgumentException e) {
                    System.out.println(e + " " + inflater.getBytesRead() + " " + inflater.getBytesWritten());
                }
            }
        }
    }
}
