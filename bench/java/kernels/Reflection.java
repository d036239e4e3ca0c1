package kernels;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.IntUnaryOperator;

/** Calls, field accesses and construction through core reflection and a proxy. */
public final class Reflection extends Kernel {
    public static final class Account {
        public int balance;

        public Account(int balance) {
            this.balance = balance;
        }

        public int deposit(int amount) {
            return balance += amount;
        }
    }

    private final IntUnaryOperator proxy = (IntUnaryOperator) Proxy.newProxyInstance(getClass().getClassLoader(),
        new Class<?>[] {IntUnaryOperator.class}, (self, method, arguments) -> (Integer) arguments[0] + 1);

    @Override
    long round(int seed) throws ReflectiveOperationException {
        Constructor<Account> constructor = Account.class.getConstructor(int.class);
        Method deposit = Account.class.getMethod("deposit", int.class);
        Field balance = Account.class.getField("balance");
        long sum = 0;
        for (int i = 0; i < 2000; i++) {
            Account account = constructor.newInstance(seed);
            balance.setInt(account, proxy.applyAsInt(i) + balance.getInt(account));
            sum += (Integer) deposit.invoke(account, i);
        }
        return sum;
    }

    public static void main(String[] args) throws Throwable {
        new Reflection().run(args);
    }
}
