// Big multiplication, digests, ciphers and sorting, at sizes around those where their inner loops change step.
import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

public class NumberCrunching {
    static void encrypt(String algorithm, String mode, int keySize, int ivSize, byte[] input) throws Exception {
        Cipher cipher = Cipher.getInstance(algorithm + "/" + mode + "/NoPadding");
        SecretKeySpec key = new SecretKeySpec(input, 9, keySize, algorithm);
        byte[] iv = new byte[ivSize];
        Arrays.fill(iv, (byte) -1);
        var parameters = mode.equals("GCM") ? new GCMParameterSpec(128, iv) : new IvParameterSpec(iv);
        cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
        byte[] text = input.clone();
        int read = 40, written = 0;
        for (int length : new int[] { 1, 15, 16, 63, 64, 100, 1000, 70_001 }) {
            written += cipher.update(text, read, length, text, written);
            read += length;
        }
        written += cipher.doFinal(text, written);
        cipher.init(Cipher.DECRYPT_MODE, key, parameters);
        boolean back = Arrays.equals(cipher.doFinal(text, 0, written), Arrays.copyOfRange(input, 40, read));
        System.out.println(algorithm + "/" + mode + " " + Arrays.hashCode(text) + " " + back);
    }

    static void sort(Random random) {
        double[] odd = { Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY };
        for (int length : new int[] { 2, 17, 43, 44, 100, 1000, 20_000 }) {
            int hash = 0;
            for (int spread : new int[] { 1, 3, 50, Integer.MAX_VALUE }) {
                int[] ints = random.ints(length, -spread, spread).toArray();
                long[] longs = Arrays.stream(ints).mapToLong(x -> x * 0x1_0000_0001L).toArray();
                double[] doubles = Arrays.stream(ints).mapToDouble(x -> random.nextInt(9) == 0 ? odd[random.nextInt(4)] : x / 3.0).toArray();
                float[] floats = new float[length];
                for (int i = 0; i < length; i++) floats[i] = (float) doubles[i];
                Arrays.sort(ints, 1, length - 1);
                Arrays.parallelSort(longs);
                Arrays.sort(doubles);
                Arrays.sort(floats);
                hash = hash * 31 + Arrays.deepHashCode(new Object[] { ints, longs, doubles, floats });
            }
            System.out.println(length + " sorted " + hash);
        }
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(5);
        for (int bits : new int[] { 33, 64, 65, 96, 200, 256, 705, 1024, 2500, 17000 }) {
            BigInteger ones = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE), exponent = new BigInteger(70, random);
            int hash = ones.multiply(ones).hashCode() + ones.subtract(BigInteger.TWO).modPow(exponent, ones).hashCode();
            for (int i = 0; i < 4; i++) {
                BigInteger x = new BigInteger(bits, random), y = new BigInteger(bits / (i + 1) + 33, random).setBit(0);
                hash = hash * 31 + x.multiply(y).hashCode() + x.pow(2).hashCode() + x.modPow(exponent, y).hashCode()
                        + y.modPow(exponent, y).signum() + BigInteger.TWO.modPow(exponent, y).hashCode();
            }
            System.out.println(bits + " bits " + hash);
        }
        byte[] input = new byte[200_000];
        random.nextBytes(input);
        encrypt("AES", "CTR", 16, 16, input);
        encrypt("AES", "GCM", 32, 12, input);
        encrypt("DESede", "CTR", 24, 8, input);
        sort(random);
        var crc = new java.util.zip.CRC32C();
        crc.update(7);
        crc.update(input, 5, 1001);
        crc.update(java.nio.ByteBuffer.allocateDirect(300).put(input, 0, 300).position(9));
        System.out.println("CRC32C " + crc.getValue());
        for (String name : new String[] { "MD2", "MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA-512/256", "SHA3-256" }) {
            MessageDigest digest = MessageDigest.getInstance(name);
            for (int length : new int[] { 0, 1, 55, 64, 127, 128, 129, 1000, 199_000 }) {
                digest.update(input, 3, length);
                digest.update(((MessageDigest) digest.clone()).digest());
            }
            System.out.println(name + " " + HexFormat.of().formatHex(digest.digest(), 0, 16));
        }
    }
}
