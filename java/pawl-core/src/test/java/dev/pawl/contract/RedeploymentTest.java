package dev.pawl.contract;

import static dev.pawl.contract.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RedeploymentTest extends RuntimeFixture {
    @Test
    void eachClassLoaderLoadsTheNativeLibraryAndIsCollectedAfterwards() throws Exception {
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            loaders.add(deploy());
        }

        until("the loaders are collected", () -> {
            System.gc();
            return loaders.stream().allMatch(loader -> loader.get() == null);
        });

        // Unloading those copies of the library must leave both old and new ones working.
        deploy();
        String result = run(ctx -> ctx.durableExecute(effects.call("call")));
        assertThat(result).isEqualTo("call");
    }

    private WeakReference<ClassLoader> deploy() throws Exception {
        IsolatingLoader loader = new IsolatingLoader();
        assertThat(Deployment.runIn(loader, directory)).isEqualTo("Hello, world");
        return new WeakReference<>(loader);
    }
}
