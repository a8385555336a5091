// kind: library
import java.nio.ByteBuffer;
import org.rocksdb.*;

/** Reads 10,000 random keys of 50,000 from a RocksDB database in memory. */
public class RocksReads extends Harness {
    static final int KEYS = 50_000;
    final RocksDB db;

    RocksReads() throws RocksDBException {
        RocksDB.loadLibrary();
        db = RocksDB.open(new Options().setCreateIfMissing(true).setEnv(new RocksMemEnv(Env.getDefault())), "/orders");
        for (int i = 0; i < KEYS; i++) db.put(key(i), ByteBuffer.allocate(100).putInt(i).array());
    }

    static byte[] key(int i) { return ByteBuffer.allocate(16).putLong(mix(0, i)).array(); }

    @Override long iteration() throws RocksDBException {
        Rng rng = new Rng(1);
        long hash = 0;
        for (int i = 0; i < 10_000; i++) hash = mix(hash, ByteBuffer.wrap(db.get(key(rng.nextInt(KEYS)))).getInt());
        return hash;
    }

    public static void main(String[] args) throws Exception { new RocksReads().run(args); }
}
