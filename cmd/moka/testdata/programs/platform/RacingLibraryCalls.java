import java.util.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** A race may spoil the result of a library method that the VM does itself, but not the heap's types, and not the VM. */
public class RacingLibraryCalls {
    static volatile boolean over;

    public static void main(String[] args) throws Exception {
        var source = new Object[200];
        Arrays.fill(source, "text");
        int[] strangers = {0};
        race(200_000, () -> source[0] = source[0] == "text" ? (Object) 7 : "text", () -> {
            Object[] target = new String[source.length];
            System.arraycopy(source, 0, target, 0, source.length);
            if (target[0].getClass() != String.class) strangers[0]++;
        });
        System.out.println("other objects in a String[]: " + strangers[0]);

        var cipher = Cipher.getInstance("AES/CTR/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"), new IvParameterSpec(new byte[16]));
        Runnable encrypt = () -> cipher.update(new byte[7]);
        race(20_000, encrypt, encrypt);

        var numbers = new double[500];
        var random = new Random(1);
        race(1000, () -> numbers[random.nextInt(numbers.length)] = Double.NaN, () -> {
            Arrays.setAll(numbers, i -> i * 7919 % 503);
            Arrays.sort(numbers);
        });
        System.out.println("went on");
    }

    static void race(int rounds, Runnable disturb, Runnable work) throws InterruptedException {
        over = false;
        var other = Thread.ofPlatform().start(() -> {
            while (!over) attempt(disturb);
        });
        for (int i = 0; i < rounds; i++) attempt(work);
        over = true;
        other.join();
    }

    static void attempt(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            // what a race may cause
        }
    }
}
