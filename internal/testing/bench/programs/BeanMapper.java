// kind: library
// Copies objects as a framework does: reflection objects, method handles and a proxy that are kept in lists, not in constants.
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

public class BeanMapper extends Harness {
    public static class Account {
        public int id;
        public long balance;
        public String owner = "";

        public int getId() { return id; }
        public void setId(int id) { this.id = id; }
        public long getBalance() { return balance; }
        public void setBalance(long balance) { this.balance = balance; }
        public String getOwner() { return owner; }
        public void setOwner(String owner) { this.owner = owner; }
    }

    public interface Ledger { long post(Account account, long amount); }

    record Property(Field field, Method getter, Method setter, MethodHandle reader) {}

    final List<Property> properties = new ArrayList<>();
    final Constructor<Account> constructor = Account.class.getConstructor();
    final Ledger ledger;

    BeanMapper() throws ReflectiveOperationException {
        for (String name : List.of("Id", "Balance", "Owner")) {
            Method getter = Account.class.getMethod("get" + name);
            properties.add(new Property(Account.class.getField(name.toLowerCase(Locale.ROOT)), getter,
                    Account.class.getMethod("set" + name, getter.getReturnType()),
                    MethodHandles.lookup().unreflect(getter).asType(MethodType.genericMethodType(1))));
        }
        Ledger plain = (account, amount) -> account.balance += amount;
        ledger = (Ledger) Proxy.newProxyInstance(Ledger.class.getClassLoader(), new Class<?>[] {Ledger.class},
                (proxy, method, args) -> method.invoke(plain, args));
    }

    @Override long iteration() throws Exception {
        Account account = new Account();
        long hash = 0;
        for (int i = 0; i < 70_000; i++) {
            account.id = i;
            Account copy = constructor.newInstance();
            for (Property p : properties) {
                p.setter().invoke(copy, p.getter().invoke(account));
                try {
                    hash = mix(hash, p.field().get(copy).hashCode() + p.reader().invokeExact((Object) copy).hashCode());
                } catch (Throwable t) {
                    throw new IllegalStateException(t);
                }
            }
            hash += ledger.post(account = copy, i % 100);
        }
        return hash;
    }

    public static void main(String[] args) throws Exception { new BeanMapper().run(args); }
}
