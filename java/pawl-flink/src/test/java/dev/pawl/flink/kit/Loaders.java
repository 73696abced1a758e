package dev.pawl.flink.kit;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** Notes class loaders without keeping them. */
public final class Loaders extends Shared {
    private final List<WeakReference<ClassLoader>> noted = new CopyOnWriteArrayList<>();

    public void note(ClassLoader loader) {
        noted.add(new WeakReference<>(loader));
    }

    /** Returns, for each loader that is still there, whether it is a job's own. */
    public List<Boolean> alive() {
        return noted.stream()
                .map(WeakReference::get)
                .filter(Objects::nonNull)
                .map(loader -> !loader.equals(Loaders.class.getClassLoader()))
                .collect(Collectors.toList());
    }
}
