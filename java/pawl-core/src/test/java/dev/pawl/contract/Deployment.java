package dev.pawl.contract;

import dev.pawl.Action;
import dev.pawl.DurableCallable;
import dev.pawl.DurableRuntime;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Function;

/** An application that brings its own copy of Pawl. Only JDK types cross its boundary. */
public final class Deployment implements Function<Path, String> {
    /** Opens the journal, makes one call, closes, and returns the call's value. */
    @Override
    public String apply(Path directory) {
        Action<String, String> greet = Action.of(
                "greet",
                String.class,
                String.class,
                (ctx, name) ->
                        ctx.durableExecute(DurableCallable.of("greeting", String.class, () -> "Hello, " + name)));
        try (DurableRuntime runtime = DurableRuntime.open(directory, greet)) {
            return runtime.submit(greet, UUID.randomUUID().toString(), "world").join();
        }
    }

    /** Runs a deployment in {@code loader}, which is the context class loader meanwhile, as in a container. */
    static String runIn(IsolatingLoader loader, Path directory) throws ReflectiveOperationException {
        @SuppressWarnings("unchecked") // The copy implements the same interface as this class.
        Function<Path, String> copy = (Function<Path, String>)
                loader.loadClass(Deployment.class.getName()).getConstructor().newInstance();
        ClassLoader previous = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(loader);
        try {
            return copy.apply(directory);
        } finally {
            Thread.currentThread().setContextClassLoader(previous);
        }
    }
}
