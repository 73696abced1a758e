package dev.pawl.flink.kit;

/** The record of most tests. Mutable and public, so that Flink treats it as a POJO and can reuse it. */
public final class Order {
    public String key;
    public String id;
    public long amount;

    public static Order of(String key, String id) {
        return of(key, id, 0);
    }

    public static Order of(String key, String id, long amount) {
        Order order = new Order();
        order.key = key;
        order.id = id;
        order.amount = amount;
        return order;
    }
}
