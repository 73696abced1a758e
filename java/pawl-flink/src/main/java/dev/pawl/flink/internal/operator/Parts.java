package dev.pawl.flink.internal.operator;

import dev.pawl.internal.action.Driver;
import java.util.function.Predicate;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;

/** What a subtask's lanes and turns work with. */
final class Parts<K, I, O> {
    final Plan<K, I, O> plan;
    final Setup setup;
    final Driver driver;
    final Pump pump;
    final Outlet<O> outlet;
    final Meters meters;
    final Keys<K> keys;
    final Stores<K> stores;
    final UserState<K> userState;
    final Repeats<K> repeats;
    final Signals<K> signals;
    final Failures<I> failures;

    Parts(
            AbstractStreamOperator<O> operator,
            Plan<K, I, O> plan,
            Setup setup,
            Driver driver,
            Pump pump,
            Outlet<O> outlet,
            Meters meters,
            Predicate<K> isBusy)
            throws Exception {
        this.plan = plan;
        this.setup = setup;
        this.driver = driver;
        this.pump = pump;
        this.outlet = outlet;
        this.meters = meters;
        keys = new Keys<>(operator);
        stores = new Stores<>(keys, setup.retention, setup.signalTtl);
        userState = new UserState<>(operator, keys, isBusy);
        repeats = new Repeats<>(stores, meters);
        signals = new Signals<>(driver, stores, repeats, meters);
        failures = new Failures<>(plan, setup.onFailure, outlet, meters);
    }
}
