// Big multiplication and digests, at sizes around those where their inner loops change step.
import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Random;

public class NumberCrunching {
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
