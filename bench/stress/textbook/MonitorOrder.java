package textbook;

import support.Race;

/** Two transfers lock their accounts in opposite orders. */
public final class MonitorOrder {
    private int balance;

    private static void transfer(MonitorOrder from, MonitorOrder to, int amount) {
        synchronized (from) {
            synchronized (to) {
                from.balance -= amount;
                to.balance += amount;
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        MonitorOrder a = new MonitorOrder();
        MonitorOrder b = new MonitorOrder();
        Race.run(() -> transfer(a, b, 1),
                Race.isRepaired(arguments) ? () -> transfer(a, b, -1) : () -> transfer(b, a, 1));
    }
}
