// flags: -Xbatch -XX:+PrintCompilation
// log: %[ s!b]+4 +ChaOtherThread::spin @ \d+ \(\d+ bytes\)$
// log: ^phase load$
// log: %[ s!b]+4 +ChaOtherThread::spin @ \d+ \(\d+ bytes\) +made not entrant
// log: ^stopped$

/* A thread spins in a loop that calls nothing, because done() has no override. Another thread loads one,
   through an abstract class in between. The loop must be stopped at its poll, or it never ends. */
public class ChaOtherThread {
    static class Base { boolean done() { return false; } }
    static abstract class Middle extends Base { }
    static class Finished extends Middle { @Override boolean done() { return true; } }

    static volatile Base current = new Base();
    static volatile int turns;

    static void spin() {
        while (!current.done()) turns = Math.min(turns + 1, 2_000_000);
    }

    public static void main(String[] args) throws Exception {
        Thread spinner = new Thread(ChaOtherThread::spin);
        spinner.start();
        while (turns < 2_000_000) Thread.sleep(1);
        System.out.println("phase load");
        current = (Base) Class.forName("ChaOtherThread$Finished").getDeclaredConstructor().newInstance();
        spinner.join();
        System.out.println("stopped");
    }
}
