package dev.pawl.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.pawl.bench.groups.Group;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OptionsTest {
    @Test
    void noGroupMeansAll() {
        assertThat(new Options(List.of("--quick")).groups).containsExactly(Group.values());
    }

    @Test
    void groupsAndDirectoryCanBePicked(@TempDir Path directory) {
        Options options = new Options(List.of("flink", "--dir", directory.toString(), "calls"));
        assertThat(options.groups).containsExactly(Group.CALLS, Group.FLINK);
        assertThat(options.directory).isEqualTo(directory);
    }

    @Test
    void mistakesAreNamed(@TempDir Path directory) {
        assertRefused("'cals'", "cals");
        assertRefused("takes a directory", "--dir");
        assertRefused("absent is not", "--dir", directory.resolve("absent").toString());
    }

    private static void assertRefused(String message, String... arguments) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Options(List.of(arguments)))
                .withMessageContaining(message);
    }
}
