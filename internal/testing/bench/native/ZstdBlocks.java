// kind: library
import com.github.luben.zstd.*;

/** Compresses 500 blocks of 4 KB and restores them, through zstd-jni. */
public class ZstdBlocks extends Harness {
    static final int BLOCK = 4096;
    final byte[][] blocks = new byte[500][BLOCK];
    final ZstdCompressCtx compressor = new ZstdCompressCtx();
    final ZstdDecompressCtx decompressor = new ZstdDecompressCtx();

    ZstdBlocks() {
        Rng rng = new Rng(1);
        for (byte[] block : blocks) {
            for (int i = 0; i < BLOCK; i++) {
                block[i] = i >= 64 && rng.nextInt(8) != 0 ? block[i - 64] : (byte) ('a' + rng.nextInt(26));
            }
        }
    }

    @Override long iteration() {
        long hash = 0;
        for (byte[] block : blocks) {
            byte[] packed = compressor.compress(block);
            hash = mix(hash, packed.length + decompressor.decompress(packed, BLOCK)[BLOCK - 1]);
        }
        return hash;
    }

    public static void main(String[] args) throws Exception { new ZstdBlocks().run(args); }
}
